#include "views/session/Session.h"

#include "core/analysis/ReadingOrder.h"
#include "core/engines/Registry.h"
#include "core/replay/Replay.h"
#include "views/session/Debugger.h"
#include "views/session/LineFollower.h"

#include <QFileInfo>

namespace irscope {

namespace {

bool hasFunction(const Trace& trace, const QString& function) {
    return function.isEmpty() || trace.timeline().findPart(PartKind::Function, function);
}

/// An edited test, or another of its lines, needs no new tab. A mere rerun gets one, since the compiler may
/// differ.
bool supersedes(const Job& job, const Job& earlier) {
    return job.test && earlier.test &&
           (job.input.bytes != earlier.input.bytes || job.test->runLine != earlier.test->runLine);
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
    completionStop_.request_stop();
}

void Session::receive(Snapshot snapshot, const Folder& folder, const QString& inputPath) {
    Trace& trace = snapshot.trace;
    const auto known =
        std::ranges::find_if(runs_, [&](const OpenRun& run) { return run.trace.isSameRun(trace); });
    if (known != runs_.end()) {
        known->trace = trace;
        known->functions = snapshot.functions;
        if (known->permit && folder)
            known->permit = snapshot.permit;
        if (known - runs_.begin() != current_)
            return;
        if (!isRecording() && !hasFunction(trace, selection_.function))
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
    const bool isForeign = capabilitiesOf(job).bringsOptions;
    const bool sameInput = trace_ && trace_->job().input.path == job.input.path;
    const bool replaces = sameInput && !runs_[current_].holdsWork && supersedes(job, trace_->job());
    const bool keepsFunction = sameInput && (isRecording() || hasFunction(trace, selection_.function));
    OpenRun run{.trace = trace,
                .functions = snapshot.functions,
                .folder = folder,
                .inputPath = inputPath,
                .number = replaces ? runs_[current_].number : ++opened_,
                .permit = folder && !isForeign ? std::optional(snapshot.permit) : std::nullopt,
                .holdsWork = folder && inputPath.isEmpty() && !sameInput && !isForeign &&
                             (!QFileInfo::exists(job.input.path) || (trace_ && job.options.ignoresRunLines)),
                .selection = {.function = keepsFunction ? selection_.function : QString()}};
    if (replaces) {
        dropRecording(runs_[current_].folder);
        runs_[current_] = std::move(run);
    } else {
        runs_.push_back(std::move(run));
    }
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
    if (!recordings_.empty())
        reportActivity();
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
    dropRecording(runs_[index].folder);
    reportActivity();
    runs_.erase(runs_.begin() + index);
    if (index != current_) {
        current_ -= index < current_ ? 1 : 0;
        Q_EMIT runsChanged();
        return;
    }
    userHasSelected_ = true;
    enter(std::min(current_, static_cast<int>(runs_.size()) - 1));
}

void Session::noteUnsavedWork() {
    runs_[current_].holdsWork = true;
}

void Session::reloadTrace() {
    if (!trace_ || isRecording())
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
    else if (!isRecording() && outline.rows.size() > 1)
        choice = outline.select(1, choice);
    if (const std::optional<int> kept = keptPlace_ ? keptPlace_->step.findIn(timeline) : std::nullopt)
        choice = selectionAt(*kept, keptPlace_ && keptPlace_->wholePass);
    if (const std::optional<int> failed = timeline.failedStep())
        choice = {.step = *failed};

    if (!wantedStep_.isEmpty() && !isRecording()) {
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
    hasGoneBack_ = selection.step < old.step;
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
    if (functions_->all().contains(function) && std::exchange(currentFunction_, function) != function)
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

std::optional<Selection> Session::likelyNextIn(const Trace& trace) const {
    if (!overview_ || !trace_ || isRecording() ||
        trace.timeline().stepCount() != trace_->timeline().stepCount())
        return std::nullopt;
    return overview_->outline.move(trace_->timeline(), selection_,
                                   hasGoneBack_ ? Outline::Move::Previous : Outline::Move::Next);
}

void Session::setFilter(const QString& text, bool changedOnly) {
    userHasSelected_ = true;
    filter_.text = text;
    filter_.changedOnly = changedOnly;
    rebuildOverview();
}

void Session::allowReplays(const Permit& permit) {
    runs_[current_].permit = permit;
    Q_EMIT traceChanged();
}

void Session::save(const QString& path) {
    if (!trace_)
        return;
    const Trace trace = *trace_;
    const bool completes = permit() && !isRecording();
    completionStop_.request_stop();
    completionStop_ = {};
    Q_EMIT activityChanged(completes ? tr("Saving, with what needs a replay; Cancel leaves that out")
                                     : tr("Saving…"));
    saving_.start(
        [trace, path, completes, permit = permit().value_or(Permit()), stop = completionStop_.get_token(),
         folder = runs_[current_].folder](const std::stop_token&) {
            // A trace without the results of replays is still worth having.
            if (completes)
                std::ignore = completeTrace(trace, {.permit = permit, .stop = stop});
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
