#include "views/session/Session.h"

#include "core/engine/Recording.h"
#include "core/lit/TestJob.h"

#include <QTemporaryDir>

namespace irscope {

Session::Session(QObject* parent) : QObject(parent) {
    connect(&inputWatch_, &FileWatch::saved, this, [this] {
        if (trace_ && trace_->job().test && inputPath_ == shownInputPath_)
            rerunInPlace();
        else
            Q_EMIT inputChanged();
    });
}

Session::~Session() {
    cancel();
}

void Session::open(const QString& path, const JobOptions& options, const QString& step) {
    wantedStep_ = step;
    if (!Trace::isTraceFile(path)) {
        inputPath_ = path;
        startRecording([path] { return loadInput(path); }, options);
        return;
    }
    cancel();
    inputPath_.clear();
    keptPlace_.reset();
    inputWatch_.watch({});
    Q_EMIT activityChanged(tr("Opening…"));
    opening_.start([path](const std::stop_token&) { return Trace::open(path); },
                   [this](Result<Trace> trace) { finishOpening(std::move(trace), nullptr); });
}

void Session::rerun(const JobOptions& options) {
    if (!inputPath_.isEmpty())
        startRecording([path = inputPath_] { return loadInput(path); }, options);
    else if (trace_)
        startRecording([input = trace_->job().input] { return Result<Input>(input); }, options);
}

void Session::rerunInPlace() {
    if (!trace_)
        return;
    const StepPlace place = StepPlace::of(trace_->timeline(), selection_.step);
    rerun(trace_->job().givenOptions());
    keptPlace_ = place;
}

void Session::startRecording(std::function<Result<Input>()> load, const JobOptions& options) {
    cancel();
    keptPlace_.reset();
    inputWatch_.watch(inputPath_);
    recordingStop_ = {};
    recording_ = true;
    Q_EMIT activityChanged(tr("Starting the compiler…"));

    const auto folder = std::make_shared<QTemporaryDir>(QDir::temp().absoluteFilePath("irscope-XXXXXX"));
    const auto work = [this, load = std::move(load), options, folder, cancelled = recordingStop_.get_token()](
                          const std::stop_token& replaced) -> Result<Trace> {
        const Job job = TRY(lit::planRun(TRY(load()), options));
        const QString path = folder->filePath("run.irscope");
        std::optional<Trace> latest;
        const auto readLatest = [&] { return latest ? latest->refreshed() : Trace::open(path); };
        const auto onProgress = [&](const Progress& progress) {
            const Result<Trace> trace = readLatest();
            if (!trace)
                return;
            latest = *trace;
            LatestJob::post(replaced, [this, trace = *trace, folder, running = progress.running] {
                show(trace, folder);
                Q_EMIT activityChanged(tr("Recording: %1").arg(running));
            });
        };
        TRY(record(job, path, {.stop = cancelled, .onProgress = onProgress}));
        return readLatest();
    };
    opening_.start(work, [this, folder](Result<Trace> trace) { finishOpening(std::move(trace), folder); });
}

void Session::finishOpening(Result<Trace> trace, const Folder& folder) {
    const bool wasCancelled = std::exchange(recording_, false) && recordingStop_.stop_requested();
    Q_EMIT activityChanged({});
    if (trace)
        show(*std::move(trace), folder);
    else if (!wasCancelled || !folder)
        Q_EMIT openingFailed(trace.error());
}

void Session::show(Trace trace, const Folder& folder) {
    const bool isNewRun = !trace_ || !trace_->isSameRun(trace);
    const bool sameInput = trace_ && trace_->job().input.path == trace.job().input.path;
    const Timeline& timeline = trace_.emplace(std::move(trace)).timeline();
    if (isNewRun) {
        folder_ = folder;
        shownInputPath_ = inputPath_;
        mayReplay_ = folder != nullptr;
        userHasSelected_ = false;
        selection_ = {.function = sameInput ? selection_.function : QString()};
        overview_.reset();
        Q_EMIT runReplaced();
    }
    if (!recording_ && !findFunction(timeline, selection_.function))
        selection_.function.clear();
    Q_EMIT traceChanged();
    rebuildOverview();
}

void Session::rebuildOverview() {
    if (!trace_)
        return;
    filter_.function = selection_.function;
    outlining_.start(
        [trace = *trace_, filter = filter_](const std::stop_token&) {
            return std::make_shared<const Overview>(
                Overview{.trace = trace, .outline = Outline(trace.timeline(), filter)});
        },
        [this](std::shared_ptr<const Overview> overview) {
            overview_ = std::move(overview);
            Q_EMIT overviewChanged();
            if (!userHasSelected_)
                selectByItself();
        });
}

/// The step that was asked for, else the failure, else the first pass that simplified a function or that a
/// test is about.
void Session::selectByItself() {
    const Timeline& timeline = overview_->trace.timeline();
    const Outline& outline = overview_->outline;
    Selection choice{.function = selection_.function};
    const bool isTest = overview_->trace.job().test.has_value();
    const auto first = std::ranges::find_if(outline.rows, [&](const Outline::Row& row) {
        const Pass& pass = timeline.passOf(row.step);
        return isTest ? row.changed && pass.stage != "Input" && !pass.key().contains("debugify")
                      : row.delta < 0 && pass.unitKind == UnitKind::Function;
    });
    if (first != outline.rows.end())
        choice = outline.select(static_cast<int>(first - outline.rows.begin()), choice);
    else if (!recording_ && outline.rows.size() > 1)
        choice = outline.select(1, choice);
    if (const std::optional<int> kept = keptPlace_ ? keptPlace_->findIn(timeline) : std::nullopt)
        choice = {.step = *kept, .function = selection_.function};
    if (const std::optional<int> failed = timeline.failedStep())
        choice = {.step = *failed};

    if (!wantedStep_.isEmpty() && !recording_) {
        const Result<int> wanted = findStep(timeline, std::exchange(wantedStep_, {}));
        if (wanted)
            choice = {.step = *wanted};
        else
            Q_EMIT openingFailed(wanted.error());
        select(choice);
        return;
    }
    select(choice);
    userHasSelected_ = false;
}

void Session::select(const Selection& selection) {
    userHasSelected_ = true;
    if (!trace_ || selection == selection_)
        return;
    const bool otherFunction = selection.function != selection_.function;
    selection_ = selection;
    if (otherFunction)
        rebuildOverview();
    Q_EMIT selectionChanged();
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
    if (const std::optional<Selection> next = overview_->outline.move(trace_->timeline(), selection_, where))
        select(*next);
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
    mayReplay_ = true;
    Q_EMIT traceChanged();
}

void Session::save(const QString& path) {
    if (!trace_)
        return;
    const Trace trace = *trace_;
    Q_EMIT activityChanged(tr("Saving…"));
    saving_.start(
        [trace, path, completes = mayReplay_ && !recording_, folder = folder_](const std::stop_token& stop) {
            // A trace without the results of replays is still worth having.
            if (completes)
                std::ignore = completeTrace(trace, {.trusted = true, .stop = stop});
            return trace.saveAs(path);
        },
        [this, path](const Result<>& result) {
            Q_EMIT activityChanged({});
            if (result)
                Q_EMIT saved(path);
            else
                Q_EMIT savingFailed(result.error());
        });
}

} // namespace irscope
