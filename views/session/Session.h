// What a window has open: its runs, the one that is shown, and the one selection that drives all panes.
#pragma once

#include "core/analysis/Outline.h"
#include "core/analysis/SourceLocation.h"
#include "core/analysis/Warnings.h"
#include "core/history/History.h"
#include "core/runs/Opening.h"
#include "core/trace/StepNames.h"
#include "core/trace/Trace.h"
#include "views/session/FileWatch.h"
#include "views/session/LatestJob.h"
#include "views/session/OpenRun.h"

#include <QObject>

#include <list>

namespace irscope {

class Debugger;
class LineFollower;

class Session : public QObject {
    Q_OBJECT

public:
    /// An outline, with the snapshot that it was made from.
    struct Overview {
        Trace trace;
        Outline outline;
        WarnedSteps warned;
    };

    explicit Session(QObject* parent = nullptr);
    ~Session() override;

    /// Records an input, or opens a trace, as a new run. That is shown once it has its first step, and `step`
    /// is selected once it is known. An `Opening` that is not resolved leads to `openingFound` instead.
    void open(const QString& path, const JobOptions& options = {}, const QString& step = {});

    /// For an input that is in no file. If there is an `onRefusal`, it takes the place of `openingFailed`.
    using Loader = std::function<Result<Input>()>;
    void open(Loader load, const JobOptions& options, std::function<void(const Error&)> onRefusal = {});

    /// Compiles the same input again: from its file, or else from the stored bytes. The new run starts with
    /// the same pass selected, and stands beside the old one; only a test's takes its place.
    void rerun(const JobOptions& options);
    void rerunInPlace();

    /// Empty if the input comes from no file.
    const QString& inputPath() const { return inputPath_; }
    bool canRerun() const { return !inputPath_.isEmpty() || trace_ || unresolved_; }

    /// After an input could not be opened: makes `rerun` mean the run that is still shown.
    void forgetFailedInput();

    /// Ends the activity. A recording keeps its steps so far, and a save goes on without its replays.
    void cancel();

    /// First fetches what would need a replay, where that is allowed.
    void save(const QString& path);
    void noteUnsavedWork();

    /// Call it after a replay, which may have shown that more steps changed something than was known.
    void reloadTrace();

    const std::vector<OpenRun>& runs() const { return runs_; }
    int currentRun() const { return current_; } ///< -1 if there is none
    void showRun(int index);
    void closeRun(int index);

    /// Whether the run that is shown is still being recorded, or one that is about to take its place. Runs in
    /// other tabs may be too.
    bool isRecording() const { return awaited() != recordings_.end(); }
    const std::optional<Trace>& trace() const { return trace_; }
    const std::shared_ptr<const Overview>& overview() const { return overview_; }
    const Selection& selection() const { return selection_; }

    /// Those of the trace, and as new as it is.
    const std::shared_ptr<const Functions>& functions() const { return functions_; }

    /// The function that all panes show: the one at the diff's caret. A new selection sets it to the function
    /// that its diff opens at, or leaves it if the diff has none. Empty only if the run has no function.
    const QString& currentFunction() const { return currentFunction_; }

    /// Leaves the selection as it is. The diff goes to that function, if it shows it.
    void setCurrentFunction(const QString& function);

    /// Where `move` would go on in the direction of the last step. Nothing while the run is being recorded,
    /// or if `trace` is an older snapshot than the session's.
    std::optional<Selection> likelyNextIn(const Trace& trace) const;

    /// The three `select` functions add to the history of Back and Forward; `move` does not.
    void select(const Selection& selection);
    void selectStep(int step);
    void selectFunction(const QString& function);
    void move(Outline::Move where);
    void setFilter(const QString& text, bool changedOnly);

    /// A number or "last" names a step, and PASS[#N] that pass's row of the pipeline.
    Result<Selection> selectionNamed(const QString& name) const;

    /// `direction` is -1 for back, and 1 for forward.
    bool canRetrace(int direction) const;
    void retrace(int direction);

    /// Shows a line in the diff.
    void pointAt(const LinePointer& pointer) { Q_EMIT linePointedAt(pointer); }

    /// Shades lines in the diff, in place of the last ones, and scrolls to the first. They stay until the
    /// selection changes.
    void light(std::vector<LinePointer> lines);
    const std::vector<LinePointer>& litLines() const { return litLines_; }

    /// A run that was compiled here has one. Opening a trace starts no compiler until the user has asked for
    /// that.
    std::optional<Permit> permit() const { return current_ >= 0 ? runs_[current_].permit : std::nullopt; }
    void allowReplays(const Permit& permit);

    Debugger& debugger() const { return *debugger_; }
    LineFollower& follower() const { return *follower_; }

Q_SIGNALS:
    /// Emitted when another run is shown, steps are added, or replays are allowed.
    void traceChanged();
    /// Before `traceChanged`, for another run or for none.
    void runReplaced();
    void runsChanged();
    void overviewChanged();
    void selectionChanged();
    /// Not emitted where `selectionChanged` or `traceChanged` is.
    void currentFunctionChanged();
    /// The user has moved the diff's caret onto an instruction.
    void linePicked(const irscope::history::Spot& spot);
    /// The same for any line of the diff, be it an instruction or not. It comes after `linePicked`.
    void textPicked(const std::string& line);
    void litLinesChanged();
    void linePointedAt(const irscope::LinePointer& pointer);
    void paneRequested(const QString& id);

    /// What is going on in the background; empty when that has ended.
    void activityChanged(const QString& activity);
    void announced(const QString& news);
    /// On disk. A test is run again instead.
    void inputChanged();
    void saved(const QString& path);
    /// What a command or a database has led to. It is for the window to open, once the user agrees.
    void openingFound(const irscope::Opening& opening, const QString& step);
    void openingFailed(const irscope::Error& error);
    void savingFailed(const irscope::Error& error);

private:
    using Folder = std::shared_ptr<ScratchFolder>;

    /// A snapshot of a trace, with what is worked out from it before the UI thread gets it.
    struct Snapshot {
        Trace trace;
        std::shared_ptr<const Functions> functions;
        Permit permit; ///< of a recording that has ended

        static Snapshot of(const Trace& trace);
    };

    /// A recording that is under way. It gets its run, and its tab, with its first step.
    struct Recording {
        Folder folder = std::make_shared<ScratchFolder>();
        std::stop_source stop;
        QString inputPath;
        QString activity;
        bool hasRun = false;
        LatestJob job{LatestJob::Pace::Long};

        ~Recording() { stop.request_stop(); }
    };

    /// The one that has no run yet, else that of the run that is shown.
    std::list<Recording>::const_iterator awaited() const;
    /// Ends the recording into this folder, if there is one. Nothing more is heard of it.
    void dropRecording(const Folder& folder);
    /// Gives up on an input that has shown no step yet, since the user has asked for another.
    void dropWhatIsOpening();
    void resolve(const Opening& opening, const QString& step);
    void reportActivity();
    void startRecording(Loader load, const JobOptions& options,
                        std::function<void(const Error&)> onRefusal = {});
    void finishOpening(Result<Snapshot> snapshot, const Folder& folder, const QString& inputPath,
                       const std::function<void(const Error&)>& onRefusal);
    /// `inputPath` is that of a run that is new.
    void receive(Snapshot snapshot, const Folder& folder, const QString& inputPath = {});
    void enter(int index);
    void setSelection(const Selection& selection);
    Selection selectionAt(int step, bool wholePass) const;
    void findCurrentFunction();
    void rebuildOverview();
    void selectByItself();

    std::vector<OpenRun> runs_;
    int current_ = -1;
    int opened_ = 0;
    QString inputPath_; ///< of the run that is shown, or of an input that is still to become one
    std::optional<QString> unresolved_; ///< the path of an `Opening` that has failed, or that needs a choice
    FileWatch inputWatch_;
    std::optional<Trace> trace_;
    std::shared_ptr<const Overview> overview_;
    OutlineFilter filter_;
    Selection selection_;
    std::shared_ptr<const Functions> functions_ = std::make_shared<Functions>();
    QString currentFunction_;
    std::vector<LinePointer> litLines_;
    QString wantedStep_;
    /// What was selected in the run that is being repeated.
    struct KeptPlace {
        StepPlace step;
        bool wholePass = false;
        QString function;
    };
    std::optional<KeptPlace> keptPlace_;
    bool userHasSelected_ = false;
    bool hasGoneBack_ = false;
    std::list<Recording> recordings_;
    std::stop_source completionStop_;
    LatestJob opening_{LatestJob::Pace::Long};
    LatestJob outlining_;
    LatestJob reloading_;
    LatestJob saving_{LatestJob::Pace::Long};
    Debugger* debugger_;
    LineFollower* follower_;
};

} // namespace irscope
