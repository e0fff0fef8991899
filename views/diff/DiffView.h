// Shows diffs in two aligned editors, or in one.
#pragma once

#include "core/analysis/DebugInfo.h"
#include "core/history/History.h"
#include "views/diff/DiffLayout.h"
#include "views/diff/PatchActions.h"
#include "views/text/CodeView.h"

class QLabel;

namespace irscope {

class DiffView : public QWidget {
    Q_OBJECT

public:
    using Sections = std::shared_ptr<const std::vector<Section>>;

    DiffView(const QString& beforeName, const QString& afterName);

    /// The `followed` line is selected, at the height of the one that the user picked. Without one, what was
    /// in sight stays in its place, as far as the new diffs have it.
    void setSections(Sections sections, bool titles, const std::optional<LinePointer>& followed = {});

    /// After `setSections`, if those are not all that a patch should hold.
    void setPatchSource(PatchActions::Source source) { patches_.setSource(std::move(source)); }

    /// For the margin: gets a section, a side, and a line of the recorded text. It applies from the next
    /// layout.
    using Annotator = std::function<QString(int section, Side side, int origin)>;
    void setAnnotator(Annotator annotator) { annotator_ = std::move(annotator); }

    struct Caret {
        std::string text;
        int step = 0;
        QString function;                  ///< empty outside one
        std::optional<history::Spot> spot; ///< if it is on an instruction
    };
    Caret caret() const;
    void setLayoutOptions(bool unified, bool folded);
    void setCaptions(const QString& before, const QString& after);

    /// Opens the folds that hide a line which `wanted` accepts.
    void unfold(const std::function<bool(std::string_view)>& wanted);

    /// Goes to a line of a function's recorded text. False if no diff is of that function.
    bool revealOrigin(const QString& function, Side side, int origin);

    /// Goes to a line, and puts a message under it.
    void showOffence(const QString& function, int origin, const QString& message);

    /// Gets a line's text, a byte of it, and the step that the line is from.
    using Explainer = std::function<QString(std::string_view line, std::size_t column, int step)>;
    void setExplainer(const Explainer& explainer);

    /// Of the name under the cursor. On a fold, it opens that.
    void goToDefinition();

    const std::vector<Section>& sections() const { return *layout_.sections; }
    std::vector<CodeView*> editors() const { return {editors_.begin(), editors_.end()}; }

Q_SIGNALS:
    /// The diffs do not have the definition of this `@name`.
    void globalRequested(const QString& name);
    /// The user has moved the caret to another line.
    void linePicked();
    void marginClicked();

private:
    bool isSingleColumn() const { return layout_.folding.unified; }
    std::string marginAt(Side editor, int line) const;

    void alignTo(Side leader);
    void scrollTo(int top);
    void scrollToChangedWords();
    void layOut();

    void fill(Side editor);
    void keepingPlace(const std::function<void()>& change);
    void reveal(int section, int row, Side side, Span span);
    void onClick(Side editor, CodeView::Position position, Qt::KeyboardModifiers modifiers);
    void highlightUses(Side editor);

    std::array<CodeView*, 2> editors_;
    std::array<QLabel*, 2> captions_;
    std::array<QWidget*, 2> columns_;
    Side active_ = After;

    DiffLayout layout_;
    bool wantsUnified_ = false;
    Annotator annotator_;
    PatchActions patches_{this};
    int pickedHeight_ = 0; ///< in lines from the top
    int numberWidth_ = 1;
    long ownOffset_ = 0; ///< how far the view has scrolled sideways unasked
};

} // namespace irscope
