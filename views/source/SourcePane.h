// The program's source: to edit and compile again, and to link its lines with the diff and the assembly.
#pragma once

#include "core/assembly/Statistics.h"
#include "core/source/SourceLinks.h"
#include "views/session/Pane.h"
#include "views/source/CostMargin.h"

class QStackedWidget;

namespace irscope {

class CodeView;
class ElidedLabel;
class FileEditor;
class FindBar;
class SourceFollower;

class SourcePane : public Pane {
    Q_OBJECT

public:
    explicit SourcePane(Session& session);

    void startFind() override;
    bool mayDiscard() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    /// The figures of the run that this one is an edit of, and its own.
    using Figures = std::array<std::vector<KernelStatistics>, 2>;

    void loadInput(const Job& job);
    void scrollToFunction();
    void loadDefinition(const Trace& trace);
    void loadFigures(const Trace& trace);
    void showFile(const SourceLine& line);
    void showInput();
    void showPickedLine();
    bool showCosts(const Trace& trace);
    void updateStatus();
    void updateNotice(const Trace& trace);
    QString describeFigures() const;
    void pick(CodeView& view, int line, bool byClick);
    void saveAndCompile();

    SourceFollower& follower_;
    FileEditor* editor_; ///< the input, if that is source
    CodeView* viewer_;   ///< any other file
    QStackedWidget* texts_;
    std::array<FindBar*, 2> findBars_;
    ElidedLabel* status_;
    QAction* back_;
    QAction* save_;
    QAction* cost_ = nullptr;
    CostMargin costs_{[this] { invalidate(); }};

    bool isLoaded_ = false;
    bool hasInput_ = false;   ///< the editor has this run's input, perhaps edited
    QString editedInput_;     ///< the path of the input whose text the editor has
    SourceLine viewed_;       ///< the viewer's file
    QString definedFunction_; ///< whose definition was last scrolled to
    bool followerChanged_ = false;
    bool wantsFigures_ = true;
    std::optional<Figures> figures_;
    std::optional<Error> problem_; ///< with saving, or with finding a file
    LatestJob defining_{LatestJob::Pace::Later};
    LatestJob measuring_{LatestJob::Pace::Later};
};

} // namespace irscope
