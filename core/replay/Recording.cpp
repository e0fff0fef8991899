#include "core/replay/Recording.h"

#include "core/engines/Registry.h"
#include "core/job/Repairs.h"
#include "core/job/Spirv.h"
#include "core/replay/Consent.h"
#include "core/replay/Destination.h"
#include "core/replay/GuessedDevice.h"
#include "core/support/Postmortem.h"
#include "core/support/Text.h"
#include "core/trace/TraceWriter.h"

#include <QElapsedTimer>

#include <future>

namespace irscope {
namespace {

constexpr qint64 kCommitIntervalMs = 150;

/// A shader is validated before it is compiled. A kernel need not be valid, and so need not wait for this.
QString warningOfValidator(const Job& job) {
    const Result<SpirvModule> module = readSpirvBinary(job.input);
    const QString complaint = module && !module->isTooNew ? complaintOfValidator(*module) : QString();
    return complaint.isEmpty() ? complaint : "spirv-val warns: " + complaint;
}

class Recording {
public:
    Recording(Job job, const QString& file, const RecordingOptions& options, QElapsedTimer clock)
        : job_(std::move(job)), file_(file), options_(options), writer_(file, job_), clock_(clock) {
        run_.signature = signatureOf(job_, toJson(job_));
    }

    /// `preprocessing` is how `gatherHeaders` ended.
    Result<Outcome> run(const Ending& preprocessing);

    const Job& job() const { return job_; }

    /// Whether the file is worth keeping after an error, as it is when the disk has filled up.
    bool hasCommitted() const { return committedSteps_ > 0 && !rejected_; }

    /// Whether the compiler did not start, refused a test's options, or did its work where no pass could be
    /// seen.
    bool hasShownNoPass() const {
        const auto isOfCompiler = [](const protocol::PassDeclared& pass) {
            return pass.unitKind != protocol::UnitKind::None && pass.stageKind != protocol::StageKind::Input;
        };
        if (job_.test) // it may well run no pass
            return refusesOptionsOfTest_;
        return !options_.stop.stop_requested() &&
               ((run_.tools.empty() && steps_ == 0) ||
                (run_.outcome == Outcome::Succeeded && std::ranges::none_of(passes_, isOfCompiler)));
    }

private:
    Result<Ending> runEngine();
    Result<> showInputAndFailure(Ending death);

    Result<> on(protocol::Described&& described);
    Result<> on(protocol::Rejected&& rejection);
    Result<> on(protocol::PassDeclared&& pass);
    Result<> on(protocol::StepStarted&& started);
    Result<> on(protocol::StepFinished&& finished);
    Result<> on(protocol::Listing&& listing);
    Result<> on(protocol::ModulePrinted&& module);
    static Result<> on(const auto& /*other*/) { return {}; }

    Result<> tick();
    Result<> commit(const QString& running);

    Result<Outcome> finish(Outcome outcome);
    Result<> addFatalStep(Ending death);

    Job job_;
    QString file_;
    const RecordingOptions& options_;
    TraceWriter writer_;
    RunInfo run_;
    std::future<QString> warning_;
    QElapsedTimer clock_;
    qint64 lastCommitMs_ = -kCommitIntervalMs;

    std::vector<protocol::PassDeclared> passes_;
    protocol::StepStarted lastStarted_;
    bool stepIsOpen_ = false;
    qint64 stepStartNs_ = 0;
    int steps_ = 0;
    int committedSteps_ = 0;
    bool failed_ = false;
    bool mayBeFaultOfDevice_ = false;
    bool rejected_ = false;
    bool refusesOptionsOfTest_ = false;
    std::optional<Error> refusalOfTest_; ///< a test may well be about input that its tool refuses
};

Ending obstacle(const char* name, const QString& why) {
    return {.kind = Ending::Kind::Died,
            .status = protocol::Status::Error,
            .log = {.failure = why.toStdString()},
            .failedProgram = name};
}

Result<Ending> Recording::runEngine() {
    if (job_.test && !job_.test->obstacle.isEmpty())
        return obstacle("RUN line", job_.test->obstacle);
    if (job_.plan.isShader && !job_.plan.target.takesShaders())
        return obstacle("Read SPIR-V",
                        "this is a shader, as for Vulkan. This compiler takes only kernel SPIR-V, as "
                        "for OpenCL and SYCL. Choose the target radv or anv");
    const Listener listener{
        .onEvent =
            [this](protocol::Event&& event) {
                return std::visit(
                    [this](auto&& each) { return this->on(std::forward<decltype(each)>(each)); },
                    std::move(event));
            },
        .onTick = [this] { return tick(); }};
    const RunRequest request{.task = options_.omission ? protocol::Task::Compile : protocol::Task::Record,
                             .omission = options_.omission.value_or(protocol::Omission()),
                             .explains = options_.explains,
                             .exhaustive = options_.exhaustive,
                             .stop = options_.stop};
    Result<Ending> ending = engineOf(job_).run(job_, request, listener);
    return refusalOfTest_ ? obstacle("RUN line", toString(*refusalOfTest_).trimmed()) : ending;
}

/// For an input that no compiler has got to see. It is shown as text, with the failure as a step.
Result<> Recording::showInputAndFailure(Ending death) {
    constexpr protocol::StageKind kInput = protocol::StageKind::Input;
    constexpr protocol::UnitKind kNone = protocol::UnitKind::None;
    TRY(on(protocol::PassDeclared{.stage = "Input",
                                  .name = "Input",
                                  .argument = "input",
                                  .unitKind = kNone,
                                  .stageKind = kInput,
                                  .kind = protocol::StepKind::Input}));
    TRY(on(protocol::StepStarted{.pass = 0}));
    TRY(on(protocol::StepFinished{.changes = {{.kind = protocol::PartKind::Source,
                                               .name = toBytes(job_.input.fileName()),
                                               .text = job_.input.readableText()}}}));
    TRY(on(protocol::PassDeclared{
        .stage = "Input", .name = death.failedProgram, .unitKind = kNone, .stageKind = kInput}));
    TRY(on(protocol::StepStarted{.pass = 1}));
    return on(protocol::StepFinished{.status = death.status, .log = std::move(death.log)});
}

Result<Outcome> Recording::run(const Ending& preprocessing) {
    if (job_.input.isSpirv() && !job_.plan.isShader && !options_.omission)
        warning_ = std::async(std::launch::async, warningOfValidator, std::cref(job_));
    Ending ending = preprocessing.kind == Ending::Kind::Done ? TRY(runEngine()) : preprocessing;
    if (passes_.empty() && !ending.failedProgram.empty())
        TRY(showInputAndFailure(std::exchange(ending, {})));

    const bool cancelled = ending.kind == Ending::Kind::Cancelled;
    if (steps_ == 0 && cancelled)
        return fail("cancelled before the input was read");
    if (steps_ == 0) {
        Error error = toError(ending);
        error.place = job_.input.place();
        return fail(std::move(error));
    }
    if (ending.kind == Ending::Kind::Died)
        TRY(addFatalStep(std::move(ending)));

    return finish(failed_ ? Outcome::Failed : cancelled ? Outcome::Cancelled : Outcome::Succeeded);
}

Result<Outcome> Recording::finish(Outcome outcome) {
    run_.seconds = static_cast<double>(clock_.elapsed()) / 1000;
    if (mayBeFaultOfDevice_ && job_.plan.guessedDevice && !options_.omission) {
        TRY(commit("the input for other devices"));
        run_.advice = adviseOnGuessedDevice(job_, run_.seconds, options_.stop);
    }
    if (warning_.valid())
        run_.warning = warning_.get();
    run_.outcome = outcome;
    writer_.setRunInfo(run_);
    TRY(writer_.commit());
    return run_.outcome;
}

Result<> Recording::on(protocol::Described&& described) {
    run_.tools = std::move(described).tools;
    writer_.setRunInfo(run_);
    return {};
}

Result<> Recording::on(protocol::Rejected&& rejection) {
    refusesOptionsOfTest_ = job_.test && passes_.empty() && rejection.file.empty();
    if (job_.test && passes_.empty())
        return fail(refusalOfTest_.emplace(toError(rejection, job_.input)));
    rejected_ = true;
    return fail(toError(rejection, job_.input));
}

Result<> Recording::on(protocol::PassDeclared&& pass) {
    writer_.addPass(passes_.emplace_back(std::move(pass)));
    return {};
}

Result<> Recording::on(protocol::StepStarted&& started) {
    if (started.pass >= passes_.size())
        return fail("the worker named a pass that it never declared", "Build or install irscope again.");
    lastStarted_ = std::move(started);
    stepIsOpen_ = true;
    stepStartNs_ = clock_.nsecsElapsed();
    return {};
}

Result<> Recording::on(protocol::StepFinished&& finished) {
    failed_ |= protocol::isFailure(finished.status);
    mayBeFaultOfDevice_ = protocol::isFailure(finished.status) &&
                          finished.status != protocol::Status::Timeout &&
                          lastStarted_.pass < passes_.size() &&
                          passes_[lastStarted_.pass].stageKind != protocol::StageKind::Input;
    writer_.addStep(lastStarted_, std::move(finished));
    stepIsOpen_ = false;
    ++steps_;
    return {};
}

Result<> Recording::on(protocol::Listing&& listing) {
    writer_.addArtifact(toArtifact(std::move(listing)));
    return {};
}

Result<> Recording::on(protocol::ModulePrinted&& module) {
    writer_.addArtifact({.kind = kModuleArtifact, .name = kLastModule, .text = std::move(module).text});
    return {};
}

Result<> Recording::tick() {
    if (steps_ == 0 || clock_.elapsed() - lastCommitMs_ < kCommitIntervalMs)
        return {};
    const std::vector<std::string>& functions = lastStarted_.functions;
    return commit(
        toQString(passes_[lastStarted_.pass].key() + (functions.empty() ? "" : " on " + functions.front())));
}

Result<> Recording::commit(const QString& running) {
    lastCommitMs_ = clock_.elapsed();
    TRY(writer_.commit());
    committedSteps_ = steps_;
    if (options_.onProgress)
        options_.onProgress({.steps = steps_, .running = running, .file = file_});
    return {};
}

/// Blames the step that was running. If none was, the death becomes a step of its own.
Result<> Recording::addFatalStep(Ending death) {
    if (!stepIsOpen_) {
        const std::optional<Culprit> named = culpritIn(death.log.backtrace);
        const Culprit culprit = named.value_or(Culprit{.pass = protocol::kBetweenPasses});
        protocol::PassDeclared pass{.stage = passes_[lastStarted_.pass].stage,
                                    .name = culprit.pass,
                                    .unitKind = culprit.function.empty() ? protocol::UnitKind::None
                                                                         : protocol::UnitKind::Function,
                                    .stageKind = passes_[lastStarted_.pass].stageKind,
                                    .kind = named ? protocol::StepKind::Pass : protocol::StepKind::Interlude};
        pass.occurrence += std::ranges::count(passes_, pass.name, &protocol::PassDeclared::key);
        protocol::StepStarted started{.pass = static_cast<std::uint32_t>(passes_.size())};
        if (!culprit.function.empty())
            started.functions = {culprit.function};
        TRY(on(std::move(pass)));
        TRY(on(std::move(started)));
    }
    return on(protocol::StepFinished{.status = death.status,
                                     .nanoseconds =
                                         static_cast<std::uint64_t>(clock_.nsecsElapsed() - stepStartNs_),
                                     .log = std::move(death.log)});
}

} // namespace

Result<Recorded> record(Job job, const QString& path, const RecordingOptions& options) {
    QElapsedTimer clock;
    clock.start();
    const Ending preprocessing = TRY(engineOf(job).gatherHeaders(job, options.stop));
    Destination destination;
    // Without its list of headers, nothing says that the file at `path` is not one of them.
    TRY(destination.claim(job, path, options.replacesAnyFile && preprocessing.kind == Ending::Kind::Done));

    std::optional<Recording> recording(std::in_place, job, destination.file(), options, clock);
    Result<Outcome> outcome = recording->run(preprocessing);
    std::optional<Job> fallback = recording->hasShownNoPass() ? engineOf(job).fallbackFor(job) : std::nullopt;
    if (fallback)
        fallback->options.only.clear(); // dumps and logs hold all functions
    if (std::optional<Input> stripped =
            outcome || job.test ? std::nullopt : withoutRefusedDebugInfo(job.input, outcome.error()))
        fallback.emplace(job).input = *std::move(stripped);
    if (fallback) {
        recording.reset();
        destination.clear();
        outcome = recording.emplace(*fallback, destination.file(), options, clock).run(preprocessing);
    }
    const bool hasSteps = recording->hasCommitted();
    const Permit permit = capabilitiesOf(job).imports ? Permit() : Permit(toJson(recording->job()));
    recording.reset();

    if (!outcome && hasSteps)
        outcome.error().remedy += " The steps so far are in " + destination.file() + u'.';
    else if (!outcome)
        destination.abandon();
    if (TRY(outcome) != Outcome::Cancelled)
        TRY(destination.complete());
    return Recorded{.outcome = *outcome, .file = destination.file(), .permit = permit};
}

} // namespace irscope
