#include "views/session/Session.h"

#include "core/analysis/ReadingOrder.h"
#include "core/engines/Planner.h"
#include "core/lit/TestJob.h"
#include "core/replay/Recording.h"
#include "core/replay/Replay.h"
#include "views/session/Debugger.h"
#include "views/session/LineFollower.h"

#include <QFileInfo>

namespace irscope {

namespace {

bool hasFunction(const Trace& trace, const QString& function) {
    return function.isEmpty() || trace.timeline().findPart(PartKind::Function, function);
}

} // namespace

Session::Snapshot Session::Snapshot::of(const Trace& trace) {
    return {.trace = trace, .functions = std::make_shared<const Functions>(trace)};
}

Session::Session(QObject* parent)
    : QObject(parent), debugger_(new Debugger(*this)), follower_(new LineFollower(*this)) {
    connect(&inputWatch_, &FileWatch::saved, this, [this] {
        if (trace_ && trace_->job().test && inputPath_ == runs_[current_].inputPath)
            rerunInPlace();
        else
            Q_EMIT inputChanged();
    });
}

Session::~Session() {
    recordingStop_.request_stop();
    completionStop_.request_stop();
}

void Session::open(const QString& path, const JobOptions& options, const QString& step) {
    wantedStep_ = step;
    const bool isTrace = Trace::isTraceFile(path);
    inputPath_ = isTrace || path == "-" ? QString() : path;
    if (!isTrace) {
        startRecording([=] { return loadInput(path, options.forLoading()); }, options);
        return;
    }
    recordingStop_.request_stop();
    keptPlace_.reset();
    Q_EMIT activityChanged(tr("Opening…"));
    opening_.start([path](const std::stop_token&) { return Trace::open(path).map(Snapshot::of); },
                   [this](Result<Snapshot> snapshot) { finishOpening(std::move(snapshot), nullptr, {}); });
}

void Session::open(Loader load, const JobOptions& options, std::function<void(const Error&)> onRefusal) {
    inputPath_.clear();
    startRecording(std::move(load), options, std::move(onRefusal));
}

void Session::rerun(const JobOptions& options) {
    inputWatch_.watch(inputPath_); // what has been saved so far is in this run
    // Dumps are run again from the input that is among them.
    const bool isShown = trace_ && inputPath_ == runs_[current_].inputPath;
    if (isShown && trace_->job().origin == Origin::Dumps)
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
    recordingStop_.request_stop();
    completionStop_.request_stop();
    debugger_->stopSearching();
}

void Session::forgetFailedInput() {
    inputPath_ = current_ >= 0 ? runs_[current_].inputPath : QString();
    inputWatch_.watch(QFileInfo(inputPath_).isFile() ? inputPath_ : QString());
}

void Session::startRecording(Loader load, const JobOptions& options,
                             std::function<void(const Error&)> onRefusal) {
    recordingStop_.request_stop();
    keptPlace_.reset();
    recordingStop_ = {};
    recording_ = true;
    Q_EMIT activityChanged(tr("Starting the compiler…"));

    const auto folder = std::make_shared<ScratchFolder>();
    const auto work = [this, load = std::move(load), options, folder, cancelled = recordingStop_.get_token()](
                          const std::stop_token& replaced) -> Result<Snapshot> {
        TRY(folder->check());
        const Job job = TRY(lit::planRun(TRY(load()), options, cancelled));
        const QString path = folder->filePath("run.irscope");
        std::optional<Trace> latest;
        const auto readLatest = [&] { return latest ? latest->refreshed() : Trace::open(path); };
        const auto onProgress = [&](const Progress& progress) {
            const Result<Trace> trace = readLatest();
            if (!trace)
                return;
            latest = *trace;
            LatestJob::post(replaced,
                            [this, snapshot = Snapshot::of(*trace), folder, running = progress.running] {
                                receive(snapshot, folder);
                                Q_EMIT activityChanged(tr("Recording: %1").arg(running));
                            });
        };
        TRY(record(job, path, {.stop = cancelled, .onProgress = onProgress}));
        return readLatest().map(Snapshot::of);
    };
    opening_.start(work, [this, folder, onRefusal = std::move(onRefusal)](Result<Snapshot> snapshot) {
        finishOpening(std::move(snapshot), folder, onRefusal);
    });
}

void Session::finishOpening(Result<Snapshot> snapshot, const Folder& folder,
                            const std::function<void(const Error&)>& onRefusal) {
    const bool wasCancelled = std::exchange(recording_, false) && recordingStop_.stop_requested();
    Q_EMIT activityChanged({});
    if (snapshot) {
        receive(*std::move(snapshot), folder);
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
    } else if (!wasCancelled || !folder) {
        Q_EMIT openingFailed(snapshot.error());
    }
}

void Session::receive(Snapshot snapshot, const Folder& folder) {
    Trace& trace = snapshot.trace;
    const auto known =
        std::ranges::find_if(runs_, [&](const OpenRun& run) { return run.trace.isSameRun(trace); });
    if (known != runs_.end()) {
        known->trace = trace;
        known->functions = snapshot.functions;
        if (known - runs_.begin() != current_)
            return;
        if (!recording_ && !hasFunction(trace, selection_.function))
            selection_.function.clear();
        trace_ = std::move(trace);
        functions_ = snapshot.functions;
        if (currentFunction_.isEmpty())
            findCurrentFunction();
        Q_EMIT traceChanged();
        rebuildOverview();
        return;
    }

    const Job& job = trace.job();
    const bool sameInput = trace_ && trace_->job().input.path == job.input.path;
    const bool replaces = sameInput && trace_->job().test && job.test && !runs_[current_].holdsWork;
    const bool keepsFunction = sameInput && (recording_ || hasFunction(trace, selection_.function));
    OpenRun run{.trace = trace,
                .functions = snapshot.functions,
                .folder = folder,
                .inputPath = inputPath_,
                .number = replaces ? runs_[current_].number : ++opened_,
                .mayReplay = folder && job.origin != Origin::Dumps,
                .holdsWork = folder && inputPath_.isEmpty() && !sameInput && job.origin != Origin::Dumps &&
                             (!QFileInfo::exists(job.input.path) || (trace_ && job.options.ignoresRunLines)),
                .selection = {.function = keepsFunction ? selection_.function : QString()}};
    if (replaces)
        runs_[current_] = std::move(run);
    else
        runs_.push_back(std::move(run));
    userHasSelected_ = false;
    enter(replaces ? current_ : static_cast<int>(runs_.size()) - 1);
}

void Session::enter(int index) {
    current_ = index;
    trace_ = index >= 0 ? std::optional(runs_[index].trace) : std::nullopt;
    selection_ = index >= 0 ? runs_[index].selection : Selection();
    functions_ = index >= 0 ? runs_[index].functions : std::make_shared<Functions>();
    litLines_.clear();
    findCurrentFunction();
    overview_.reset();
    outlining_.cancel();
    forgetFailedInput();
    Q_EMIT runsChanged();
    Q_EMIT runReplaced();
    Q_EMIT traceChanged();
    rebuildOverview();
}

void Session::showRun(int index) {
    userHasSelected_ = true;
    if (index != current_ && index >= 0)
        enter(index);
}

void Session::closeRun(int index) {
    if (recording_ && runs_[index].trace.run().outcome == Outcome::Unfinished) {
        recordingStop_.request_stop();
        opening_.cancel();
        recording_ = false;
        Q_EMIT activityChanged({});
    }
    runs_.erase(runs_.begin() + index);
    userHasSelected_ = true;
    enter(index < current_ || current_ == std::ssize(runs_) ? current_ - 1 : current_);
}

void Session::noteUnsavedWork() {
    runs_[current_].holdsWork = true;
}

void Session::reloadTrace() {
    if (!trace_ || recording_)
        return;
    reloading_.start([trace = *trace_](const std::stop_token&) { return trace.refreshed(); },
                     [this](const Result<Trace>& trace) {
                         if (trace && trace_ && trace->isSameRun(*trace_))
                             receive({.trace = *trace, .functions = functions_}, nullptr);
                     });
}

void Session::rebuildOverview() {
    if (!trace_)
        return;
    filter_.function = selection_.function;
    outlining_.start(
        [trace = *trace_, filter = filter_, last = overview_](const std::stop_token& stop) {
            WarnedSteps warned = last ? last->warned : WarnedSteps();
            warned.catchUp(trace, stop);
            return std::make_shared<const Overview>(
                Overview{.trace = trace,
                         .outline = Outline(trace.timeline(), filter, warned.steps),
                         .warned = warned});
        },
        [this](std::shared_ptr<const Overview> overview) {
            overview_ = std::move(overview);
            Q_EMIT overviewChanged();
            if (!userHasSelected_)
                selectByItself();
        });
}

/// The step that was asked for, else the failure, else the place in the run before, else an opening.
void Session::selectByItself() {
    const Timeline& timeline = overview_->trace.timeline();
    const Outline& outline = overview_->outline;
    Selection choice{.function = selection_.function};
    if (const std::optional<int> row = outline.openingRow(overview_->trace))
        choice = outline.select(*row, choice);
    else if (!recording_ && outline.rows.size() > 1)
        choice = outline.select(1, choice);
    if (const std::optional<int> kept = keptPlace_ ? keptPlace_->step.findIn(timeline) : std::nullopt)
        choice = selectionAt(*kept, keptPlace_ && keptPlace_->wholePass);
    if (const std::optional<int> failed = timeline.failedStep())
        choice = {.step = *failed};

    if (!wantedStep_.isEmpty() && !recording_) {
        const Result<Selection> wanted = selectionNamed(std::exchange(wantedStep_, {}));
        if (wanted)
            choice = *wanted;
        else
            Q_EMIT openingFailed(wanted.error());
        userHasSelected_ = true;
    }
    setSelection(choice);
    if (keptPlace_ && hasFunction(overview_->trace, keptPlace_->function))
        setCurrentFunction(keptPlace_->function);
}

/// A whole pass stands at the last of its runs that changed anything, as its row does.
Selection Session::selectionAt(int step, bool wholePass) const {
    Selection selection{.step = step, .base = selection_.base, .function = selection_.function};
    if (!wholePass || !trace_ || !selection.function.isEmpty())
        return selection;
    const Timeline& timeline = trace_->timeline();
    const std::vector<int> runs = stepsOf(timeline, {.step = step, .wholePass = true});
    for (const int run : runs)
        if (timeline.steps()[run].changed() || timeline.steps()[run].failed())
            selection.step = run;
    selection.wholePass = runs.size() > 1;
    return selection;
}

Result<Selection> Session::selectionNamed(const QString& name) const {
    if (!trace_)
        return fail("no run is open");
    bool isNumber = false;
    std::ignore = name.toLongLong(&isNumber);
    return selectionAt(TRY(findStep(trace_->timeline(), name, selection_.function)),
                       !isNumber && name != "last");
}

void Session::select(const Selection& selection) {
    userHasSelected_ = true;
    if (!trace_ || selection == selection_)
        return;
    runs_[current_].back.push_back(selection_);
    runs_[current_].forward.clear();
    setSelection(selection);
}

void Session::setSelection(const Selection& selection) {
    const Selection old = std::exchange(selection_, selection);
    runs_[current_].selection = selection;
    if (selection.function != old.function)
        rebuildOverview();
    if (selection == old)
        return;
    litLines_.clear();
    findCurrentFunction();
    Q_EMIT selectionChanged();
}

void Session::findCurrentFunction() {
    const QString first = trace_ ? firstFunctionOf(trace_->timeline(), selection_, *functions_) : QString();
    if (!first.isEmpty())
        currentFunction_ = first;
    else if (!functions_->all().contains(currentFunction_))
        currentFunction_ = functions_->all().value(0);
}

void Session::setCurrentFunction(const QString& function) {
    if (!function.isEmpty() && std::exchange(currentFunction_, function) != function)
        Q_EMIT currentFunctionChanged();
}

void Session::light(std::vector<LinePointer> lines) {
    if (lines.empty() && litLines_.empty())
        return;
    litLines_ = std::move(lines);
    Q_EMIT litLinesChanged();
}

bool Session::canRetrace(int direction) const {
    return current_ >= 0 && !(direction < 0 ? runs_[current_].back : runs_[current_].forward).empty();
}

void Session::retrace(int direction) {
    if (!canRetrace(direction))
        return;
    OpenRun& run = runs_[current_];
    std::vector<Selection>& from = direction < 0 ? run.back : run.forward;
    (direction < 0 ? run.forward : run.back).push_back(selection_);
    const Selection next = from.back();
    from.pop_back();
    setSelection(next);
}

void Session::selectStep(int step) {
    select({.step = step, .base = selection_.base, .function = selection_.function});
}

void Session::selectFunction(const QString& function) {
    if (!trace_)
        return;
    // Stay at the same pass: go to its run on that function, if there is one.
    const Timeline& timeline = trace_->timeline();
    Selection next{.step = selection_.step, .base = selection_.base, .function = function};
    if (!timeline.concerns(next.step, function))
        for (const int step : stepsOf(timeline, {.step = selection_.step, .wholePass = true}))
            if (timeline.concerns(step, function) && !timeline.changes(next.step, function))
                next.step = step;
    select(next);
}

void Session::move(Outline::Move where) {
    if (!overview_ || !trace_)
        return;
    userHasSelected_ = true;
    if (const std::optional<Selection> next = overview_->outline.move(trace_->timeline(), selection_, where))
        setSelection(*next);
}

void Session::setFilter(const QString& text, bool changedOnly) {
    userHasSelected_ = true;
    filter_.text = text;
    filter_.changedOnly = changedOnly;
    rebuildOverview();
}

void Session::pointAtSourceOf(std::string_view line, int step) {
    if (!trace_ || step >= trace_->timeline().stepCount())
        return;
    locating_.start(
        [trace = *trace_, text = std::string(line), step](const std::stop_token&) {
            const Result<DefinitionLookup> definitions = trace.definitionsAt(step);
            return definitions ? locationOf(text, metadata::Nodes(*definitions)) : std::nullopt;
        },
        [this](const std::optional<SourceLocation>& location) { Q_EMIT sourcePointedAt(location); });
}

void Session::allowReplays() {
    runs_[current_].mayReplay = true;
    Q_EMIT traceChanged();
}

void Session::save(const QString& path) {
    if (!trace_)
        return;
    const Trace trace = *trace_;
    const bool completes = mayReplay() && !recording_;
    completionStop_.request_stop();
    completionStop_ = {};
    Q_EMIT activityChanged(completes ? tr("Saving, with what needs a replay; Cancel leaves that out")
                                     : tr("Saving…"));
    saving_.start(
        [trace, path, completes, stop = completionStop_.get_token(),
         folder = runs_[current_].folder](const std::stop_token&) {
            // A trace without the results of replays is still worth having.
            if (completes)
                std::ignore = completeTrace(trace, {.trusted = true, .stop = stop});
            return trace.saveAs(path);
        },
        [this, path, trace](const Result<>& result) {
            Q_EMIT activityChanged({});
            for (OpenRun& run : runs_) {
                if (result && run.trace.isSameRun(trace)) {
                    run.isSaved = true;
                    run.holdsWork = false;
                }
            }
            reloadTrace();
            if (result)
                Q_EMIT saved(path);
            else
                Q_EMIT savingFailed(result.error());
        });
}

} // namespace irscope
