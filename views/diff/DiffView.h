// Shows diffs in two aligned columns, or in one.
#pragma once

#include "core/analysis/SourceLocation.h"
#include "core/diff/Landmarks.h"
#include "core/history/History.h"
#include "views/diff/DiffEditor.h"
#include "views/diff/PatchActions.h"

class QLabel;

namespace irscope {

class ChangeRuler;

class DiffView : public QWidget {
    Q_OBJECT

public:
    DiffView(const QString& beforeName, const QString& afterName);

    /// Where new diffs open. With none of these, that is their first change.
    struct Opening {
        std::optional<LinePointer> followed; ///< is selected, at the height of the line that the user picked
        bool keepsPlace = false; ///< what was in sight stays there, as far as the new diffs have it
        QString function;        ///< its first change, if they have that function
    };

    /// What a layout needs to fit this view now. One that is made with them on another thread is shown as it
    /// is.
    DiffLayout::Options options() const;
    void setOptions(const DiffLayout::Options& options);

    void show(DiffLayout layout, const Opening& opening, DiffEditor::Notes notes = {});
    /// They must be as wide as those that are shown.
    void setNotes(DiffEditor::Notes notes);
    void show(std::vector<Section> sections, bool titles, std::shared_ptr<const ShortNames> names = {});

    /// After `show`, if those diffs are not all that a patch should hold.
    void setPatchSource(PatchActions::Source source) { patches_.setSource(std::move(source)); }

    /// Above a single column they stand together, or not at all unless they are `needed`.
    void setCaptions(const QString& before, const QString& after, bool needed = true);

    struct Caret {
        std::string text; ///< as it was recorded
        int step = 0;
        QString function;                  ///< empty outside one
        std::optional<history::Spot> spot; ///< if it is on an instruction
    };
    Caret caret() const;

    /// Opens the folds, and undoes the shortening, that hide text which `wanted` accepts.
    void uncover(const std::function<bool(std::string_view)>& wanted);
    void showHits(const std::vector<int>& lines);

    /// Goes to a line of a function's recorded text. False if no diff is of that function.
    bool revealOrigin(const LinePointer& line);

    /// Scrolls the caret's line two thirds of the way down, so that what leads to it is in sight.
    void showLinesBeforeCaret();

    /// Goes to its first change, unless the caret is in that function already or no diff is of it.
    void revealFunction(const QString& function);

    /// Shades these lines in place of the last ones, and scrolls the first into sight.
    void light(std::vector<LinePointer> lines);

    /// Goes to a line, and puts a message under it.
    void showVerifierError(const LinePointer& line, const QString& message);

    /// Gets a line's text, a byte of it, and the step that the line is from.
    using Explainer = std::function<QString(std::string_view line, std::size_t column, int step)>;
    void setExplainer(Explainer explainer) { explainer_ = std::move(explainer); }

    /// Of the name under the cursor. On a fold, it opens that.
    void goToDefinition();

    const std::vector<Hunk>& hunks() const { return hunks_; }
    /// The last that starts at or above the caret, or above the middle if the caret is out of sight; else -1.
    int currentHunk() const;
    QAction* hunkAction(int direction) const { return hunkActions_.at(direction < 0 ? 0 : 1); }

    const DiffLayout& diffLayout() const { return layout_; }
    std::vector<CodeView*> editors() const { return {editors_.begin(), editors_.end()}; }

Q_SIGNALS:
    /// The diffs do not have the definition of this `@name`.
    void globalRequested(const QString& name);
    /// The user has moved the caret to another line.
    void linePicked();
    /// The user has gone to another hunk.
    void hunkPicked();
    void marginClicked();
    /// The layout, the caret or the scroll position has changed.
    void placeChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void connectEditor(Side column);
    void addActions();
    DiffEditor& activeEditor() const { return *editors_[activeColumn()]; }
    Side activeColumn() const { return layout_.isUnified() ? After : active_; }
    Side columnOf(Side side) const { return layout_.isUnified() ? After : side; }
    int topLine() const { return editors_[After]->firstVisibleLine(); }
    bool isInSight(int line) const;

    void adopt(DiffLayout layout);
    void change(DiffLayout::Content content);
    void refit();
    void showCaptions();
    void decorate();
    void alignTo(Side leader);
    void scrollTo(int top);
    void open(const QString& function);
    void goTo(const Hunk& hunk);
    void goToNextHunk(int direction);
    bool goToOtherEnd();
    int uncover(RowAddress row, Side side);
    void reveal(RowAddress row, Side side, Span span);
    void highlightUses(Side column);
    QString explain(Side column, CodeView::Position at) const;

    DiffLayout layout_;
    DiffLayout::Options wanted_; ///< `options` replaces its `room`
    std::vector<Hunk> hunks_;
    std::array<DiffEditor*, 2> editors_;
    std::array<QLabel*, 2> captions_;
    std::array<QString, 2> captionTexts_;
    bool needsCaptions_ = true;
    ChangeRuler* ruler_;
    std::array<QAction*, 2> hunkActions_{};
    Side active_ = After;

    DiffEditor::Notes notes_;
    Explainer explainer_;
    PatchActions patches_{this};
    std::vector<LinePointer> litLines_;
    std::optional<std::pair<LinePointer, QString>> verifierError_;
    int pickedHeight_ = 0; ///< in lines from the top

    /// Where the diffs opened. While the user leaves them there, they open there again at another size.
    struct Start {
        QString function;
        int top = 0;
        int caretLine = 0;
    };
    std::optional<Start> start_;
};

} // namespace irscope
