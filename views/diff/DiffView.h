// Shows diffs in two aligned editors, or in one.
#pragma once

#include "core/diff/Folding.h"
#include "views/text/CodeView.h"

class QLabel;

namespace irscope {

class DiffView : public QWidget {
    Q_OBJECT

public:
    using Sections = std::shared_ptr<const std::vector<Section>>;

    DiffView();

    /// What was in sight stays in its place, as far as the new diffs have it.
    void setSections(Sections sections, bool titles);
    void setLayoutOptions(bool unified, bool folded);
    void setCaptions(const QString& before, const QString& after);

    /// Opens the folds that hide a line which `wanted` accepts.
    void unfold(const std::function<bool(std::string_view)>& wanted);

    /// Goes to a line of a function's recorded text. False if no diff is of that function.
    bool revealOrigin(const QString& function, Side side, int origin);

    /// Gets a line's text, a byte of it, and the step that the line is from.
    using Explainer = std::function<QString(std::string_view line, std::size_t column, int step)>;
    void setExplainer(const Explainer& explainer);

    /// Of the name under the cursor. On a fold, it opens that.
    void goToDefinition();

    const std::vector<Section>& sections() const { return *sections_; }
    std::vector<CodeView*> editors() const { return {editors_.begin(), editors_.end()}; }

Q_SIGNALS:
    /// The diffs do not have the definition of this `@name`.
    void globalRequested(const QString& name);
    /// The user has moved to this line, which is from that step.
    void linePicked(std::string_view line, int step);

private:
    /// A line, by what outlasts a step, and its distance from the top of the pane.
    struct Anchor {
        QString title;
        std::uint32_t id;
        int line;
        int offset;
    };

    bool isSingleColumn() const { return folding_.unified; }
    Side sideAt(Side editor, int line) const { return isSingleColumn() ? lines_[line].side : editor; }
    const Diff& diffAt(int line) const { return (*sections_)[lines_[line].section].diff; }
    int stepAt(Side editor, int line) const;
    std::string textAt(Side editor, int line) const;
    std::string labelAt(Side editor, int line) const;

    void alignTo(Side leader);
    void scrollTo(int top);
    void scrollToChangedWords();
    void layOut();
    void relayOut();
    void fill(Side editor);
    std::vector<Anchor> anchors() const;
    void restore(const std::vector<Anchor>& anchors);
    int lineShowing(int section, int row, Side side) const;
    void reveal(int section, Side side, int line, Span span);
    void onClick(Side editor, CodeView::Position position, Qt::KeyboardModifiers modifiers);
    void highlightUses(Side editor);

    std::array<CodeView*, 2> editors_;
    std::array<QLabel*, 2> captions_;
    std::array<QWidget*, 2> columns_;
    Side active_ = After;

    Sections sections_ = std::make_shared<std::vector<Section>>();
    bool wantsUnified_ = false;
    Folding folding_;
    std::vector<ShownLine> lines_;
    int numberWidth_ = 1;
    long ownOffset_ = 0; ///< how far the view has scrolled sideways unasked
};

} // namespace irscope
