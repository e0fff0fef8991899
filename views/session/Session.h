// What a window has open: a trace, perhaps still being recorded, and the one selection that drives all panes.
#pragma once

#include "core/analysis/DebugInfo.h"
#include "core/analysis/Outline.h"
#include "core/engine/Replay.h"
#include "core/trace/StepNames.h"
#include "views/session/FileWatch.h"
#include "views/session/LatestJob.h"

#include <QObject>

class QTemporaryDir;

namespace irscope {

class Session : public QObject {
    Q_OBJECT

public:
    /// An outline, with the snapshot that it was made from.
    struct Overview {
        Trace trace;
        Outline outline;
    };

    explicit Session(QObject* parent = nullptr);
    ~Session() override;

    /// Records an input, or opens a trace. What was open stays until the new one has its first step.
    /// `step` is selected once it is known.
    void open(const QString& path, const JobOptions& options = {}, const QString& step = {});

    /// Compiles the same input again: from its file, or, for a trace that was opened, from the stored bytes.
    void rerun(const JobOptions& options);
    /// With the options of the run that is open. The new run starts with the same pass selected.
    void rerunInPlace();
    /// Empty if the input comes from a trace.
    const QString& inputPath() const { return inputPath_; }
    bool canRerun() const { return !inputPath_.isEmpty() || trace_; }
    /// After an input could not be opened: makes `rerun` mean the run that is still open.
    void forgetFailedInput() { inputPath_ = shownInputPath_; }

    /// Keeps the steps so far.
    void cancel() { recordingStop_.request_stop(); }

    /// First fetches what would need a replay, where that is allowed.
    void save(const QString& path);

    bool isRecording() const { return recording_; }
    const std::optional<Trace>& trace() const { return trace_; }
    const std::shared_ptr<const Overview>& overview() const { return overview_; }

    const Selection& selection() const { return selection_; }
    void select(const Selection& selection);
    void selectStep(int step);
    void selectFunction(const QString& function);
    void move(Outline::Move where);
    void setFilter(const QString& text, bool changedOnly);

    /// Shows a line in the diff.
    void pointAt(const LinePointer& pointer) { Q_EMIT linePointedAt(pointer); }

    /// Shows the source of a line of IR or machine code, as it was after the step.
    void pointAtSourceOf(std::string_view line, int step);

    /// True for a run made here. Opening a trace starts no compiler until the user has asked for that.
    bool mayReplay() const { return mayReplay_; }
    void allowReplays();

Q_SIGNALS:
    /// Another run, more steps, or leave to replay.
    void traceChanged();
    /// Before `traceChanged`, for another run.
    void runReplaced();
    void overviewChanged();
    void selectionChanged();
    void linePointedAt(const irscope::LinePointer& pointer);
    void sourcePointedAt(const std::optional<irscope::SourceLocation>& location);
    /// What is going on in the background; empty when that has ended.
    void activityChanged(const QString& activity);
    /// On disk. A test is run again instead.
    void inputChanged();
    void saved(const QString& path);
    void openingFailed(const irscope::Error& error);
    void savingFailed(const irscope::Error& error);

private:
    using Folder = std::shared_ptr<QTemporaryDir>;

    void startRecording(std::function<Result<Input>()> load, const JobOptions& options);
    void finishOpening(Result<Trace> trace, const Folder& folder);
    void show(Trace trace, const Folder& folder);
    void rebuildOverview();
    void selectByItself();

    QString inputPath_;
    FileWatch inputWatch_;
    QString shownInputPath_;
    std::optional<Trace> trace_;
    Folder folder_; ///< holds the trace of a run made here
    std::shared_ptr<const Overview> overview_;
    OutlineFilter filter_;
    Selection selection_;
    QString wantedStep_;
    std::optional<StepPlace> keptPlace_;
    bool userHasSelected_ = false;
    bool recording_ = false;
    bool mayReplay_ = false;

    std::stop_source recordingStop_;
    LatestJob opening_;
    LatestJob outlining_;
    LatestJob locating_;
    LatestJob saving_;
};

} // namespace irscope
