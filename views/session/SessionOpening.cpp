// How a session comes by its runs: it opens traces, and plans, starts and cancels recordings.
#include "core/engines/Registry.h"
#include "core/replay/Recording.h"
#include "core/runs/Planning.h"
#include "views/session/Debugger.h"
#include "views/session/Session.h"

#include <QFileInfo>

namespace irscope {

void Session::open(const QString& path, const JobOptions& options, const QString& step) {
    if (const Opening opening{.path = path, .options = options}; !opening.isResolved()) {
        resolve(opening, step);
        return;
    }
    wantedStep_ = step;
    const bool isTrace = Trace::isTraceFile(path);
    inputPath_ = isTrace || path == "-" ? QString() : path;
    if (!isTrace) {
        startRecording([=] { return loadInput(path, options.forLoading()); }, options);
        return;
    }
    dropWhatIsOpening();
    Q_EMIT activityChanged(tr("Opening…"));
    opening_.start(
        [path](const std::stop_token&) { return Trace::open(path).map(Snapshot::of); },
        [this](Result<Snapshot> snapshot) { finishOpening(std::move(snapshot), nullptr, {}, {}); });
}

void Session::resolve(const Opening& opening, const QString& step) {
    dropWhatIsOpening();
    unresolved_ = opening.path;
    Q_EMIT activityChanged(tr("Opening…"));
    opening_.start([opening](const std::stop_token& stop) { return opening.next(stop); },
                   [this, step](const Result<Opening>& next) {
                       reportActivity();
                       if (!next) {
                           Q_EMIT openingFailed(next.error());
                           return;
                       }
                       unresolved_.reset();
                       Q_EMIT openingFound(*next, step);
                   });
}

void Session::open(Loader load, const JobOptions& options, std::function<void(const Error&)> onRefusal) {
    inputPath_.clear();
    startRecording(std::move(load), options, std::move(onRefusal));
}

void Session::rerun(const JobOptions& options) {
    if (unresolved_) {
        open(QString(*unresolved_), options);
        return;
    }
    inputWatch_.watch(inputPath_); // what has been saved so far is in this run
    // Dumps are run again from the input that is among them.
    const bool isShown = trace_ && inputPath_ == runs_[current_].inputPath;
    if (isShown && capabilitiesOf(trace_->job()).bringsOptions)
        inputPath_.clear();
    if (isShown && trace_->job().isBuild() && !QFileInfo::exists(inputPath_))
        inputPath_.clear();
    if (!inputPath_.isEmpty())
        startRecording([=, path = inputPath_] { return loadInput(path, options.forLoading()); }, options);
    else if (trace_)
        startRecording([job = trace_->job()] { return inputToRerun(job); }, options);
    if (trace_ && isShown)
        keptPlace_ = {.step = StepPlace::of(trace_->timeline(), selection_.step),
                      .wholePass = selection_.wholePass,
                      .function = currentFunction_};
}

void Session::rerunInPlace() {
    if (trace_)
        rerun(trace_->job().givenOptions());
}

void Session::cancel() {
    if (isRecording())
        std::stop_source(awaited()->stop).request_stop();
    completionStop_.request_stop();
    debugger_->stopSearching();
}

void Session::forgetFailedInput() {
    unresolved_.reset();
    inputPath_ = current_ >= 0 ? runs_[current_].inputPath : QString();
    inputWatch_.watch(QFileInfo(inputPath_).isFile() ? inputPath_ : QString());
}

std::list<Session::Recording>::const_iterator Session::awaited() const {
    if (const auto opening = std::ranges::find(recordings_, false, &Recording::hasRun);
        opening != recordings_.end())
        return opening;
    return std::ranges::find(recordings_, current_ >= 0 ? runs_[current_].folder : nullptr,
                             &Recording::folder);
}

void Session::dropRecording(const Folder& folder) {
    std::erase_if(recordings_, [&](const Recording& each) { return each.folder == folder; });
}

void Session::dropWhatIsOpening() {
    std::erase_if(recordings_, [](const Recording& each) { return !each.hasRun; });
    opening_.cancel();
    unresolved_.reset();
    keptPlace_.reset();
}

void Session::reportActivity() {
    Q_EMIT activityChanged(isRecording() ? awaited()->activity : QString());
}

void Session::startRecording(Loader load, const JobOptions& options,
                             std::function<void(const Error&)> onRefusal) {
    dropWhatIsOpening();
    Recording& recording = recordings_.emplace_back();
    recording.inputPath = inputPath_;
    recording.activity = tr("Starting the compiler…");
    reportActivity();

    const Folder folder = recording.folder;
    const auto work = [this, &recording, load = std::move(load), options, folder,
                       cancelled =
                           recording.stop.get_token()](const std::stop_token& replaced) -> Result<Snapshot> {
        TRY(folder->check());
        const auto report = [&](const QString& activity) {
            LatestJob::post(replaced, [this, &recording, activity] {
                recording.activity = activity;
                reportActivity();
            });
        };
        const Job job = TRY(planRun(TRY(load()), options, cancelled, report));
        const QString path = folder->filePath("run.irscope");
        std::optional<Trace> latest;
        const auto readLatest = [&] { return latest ? latest->refreshed() : Trace::open(path); };
        const auto onProgress = [&](const Progress& progress) {
            const Result<Trace> trace = readLatest();
            if (!trace)
                return;
            latest = *trace;
            LatestJob::post(replaced,
                            [this, &recording, snapshot = Snapshot::of(*trace), running = progress.running] {
                                recording.activity = tr("Recording: %1").arg(running);
                                receive(snapshot, recording.folder, recording.inputPath);
                                recording.hasRun = true;
                                reportActivity();
                            });
        };
        const Recorded recorded = TRY(record(job, path, {.stop = cancelled, .onProgress = onProgress}));
        Snapshot snapshot = Snapshot::of(TRY(readLatest()));
        snapshot.permit = recorded.permit;
        return snapshot;
    };
    recording.job.start(work, [this, folder, inputPath = inputPath_, cancelled = recording.stop.get_token(),
                               onRefusal = std::move(onRefusal)](Result<Snapshot> snapshot) {
        const auto ignore = [](const Error&) {};
        const bool isSilent = cancelled.stop_requested() && !onRefusal;
        dropRecording(folder);
        finishOpening(std::move(snapshot), folder, inputPath, isSilent ? ignore : onRefusal);
    });
}

void Session::finishOpening(Result<Snapshot> snapshot, const Folder& folder, const QString& inputPath,
                            const std::function<void(const Error&)>& onRefusal) {
    reportActivity();
    if (snapshot) {
        receive(*std::move(snapshot), folder, inputPath);
        return;
    }
    // A compiler may show the source as its first step, and only then find the mistake in it.
    if (const auto stub = std::ranges::find(runs_, folder, &OpenRun::folder);
        folder && stub != runs_.end() && stub->trace.timeline().stepCount() == 1) {
        const QString failedInput = inputPath_;
        closeRun(static_cast<int>(stub - runs_.begin()));
        inputPath_ = failedInput;
    }
    if (onRefusal) {
        forgetFailedInput();
        onRefusal(snapshot.error());
    } else {
        Q_EMIT openingFailed(snapshot.error());
    }
}

} // namespace irscope
