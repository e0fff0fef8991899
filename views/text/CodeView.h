// The read-only editor behind every text pane. Lines count from 0, and columns are bytes.
#pragma once

#include "core/diff/Diff.h"
#include "views/text/Lexer.h"
#include "views/text/Margin.h"

#include <Qsci/qsciscintilla.h>

namespace irscope {

class CodeView : public QsciScintilla {
    Q_OBJECT

public:
    /// Backgrounds of whole lines.
    enum class Shade : std::uint8_t { Heading, Filler, Added, Removed, Changed, Moved, MovedAway, Linked };
    /// Backgrounds of words.
    enum class Mark : std::uint8_t { Added, Removed, Use, Match };

    struct Position {
        int line = 0;
        int column = 0;
    };

    /// Its span may run on into the lines below.
    struct Match {
        int line = 0;
        Span span;
    };
    using Matcher = std::function<std::vector<Span>(std::string_view line)>;

    explicit CodeView(const QString& name);

    /// Drops all shades, marks and texts of the margin.
    void setContent(std::string_view text, const Dialect& dialect);
    void setContent(std::string_view text, Lexer::DialectOfLine dialects);
    void setStyledContent(std::string_view text, Lexer::Styler styler);

    /// In place of the lines' own numbers, until `numberLines`.
    void setMargin(Margin margin);
    void numberLines();
    void hideMargin();

    /// What to say while the mouse rests on a place, in plain text.
    void setExplainer(std::function<QString(Position)> explainer) { explainer_ = std::move(explainer); }

    void shade(int line, Shade shade);
    void clear(Shade shade);
    void mark(int line, Span span, Mark mark);
    void clear(Mark mark);
    bool hasShade(int line, Shade shade) const;

    /// A note under a line, until the next `setContent`.
    void annotateError(int line, const QString& message);

    std::string_view content() const;
    std::string_view lineText(int line) const;
    Position caret() const;
    int visibleLineCount() const;
    double characterWidth() const { return characterWidth_; }

    virtual std::vector<Match> matchesOf(const Matcher& matcher) const;

    /// Styles and labels what has come into sight. It needs calling only for a scroll bar that was replaced.
    void prepareLinesInSight();

    /// Selects the span, and scrolls it to the middle unless it is in sight.
    void reveal(int line, Span span = {});

Q_SIGNALS:
    void contentChanged();
    void clicked(irscope::CodeView::Position position, Qt::KeyboardModifiers modifiers);
    /// By the user: after a click, or a key that took it to another line.
    void caretMoved(int line);
    void menuRequested(QMenu& menu);

protected:
    long startOf(int line) const;
    Position toPosition(long offset) const;

    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void applyTheme();
    void fitMargin(int columns);
    void replaceText(std::string_view text);
    void scrollToShow(long caret, long end);

    Lexer* lexer_;
    Margin margin_;
    std::vector<bool> labelled_;
    QString marginSample_; ///< as wide as the margin
    double characterWidth_ = 0;
    int wheelTurned_ = 0;
    std::function<QString(Position)> explainer_;
};

} // namespace irscope
