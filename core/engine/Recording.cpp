#include "core/engine/Recording.h"

#include "core/Text.h"
#include "core/engine/Consent.h"
#include "core/engine/Postmortem.h"
#include "core/engine/Sources.h"
#include "core/trace/TraceWriter.h"

#include <QDir>
#include <QElapsedTimer>

#include <filesystem>

namespace irscope {
namespace {

constexpr qint64 kCommitIntervalMs = 150;

class Recording {
public:
    Recording(Job job, const QString& file, const RecordingOptions& options)
        : job_(std::move(job)), file_(file), options_(options), writer_(file, job_) {
        run_.signature = signatureOf(job_);
        clock_.start();
    }

    Result<Outcome> run();

    /// Whether the file is worth keeping after an error, as it is when the disk has filled up.
    bool hasCommitted() const { return committedSteps_ > 0 && !rejected_; }

    /// IGC did not load, or it did its work where the worker cannot see it, as with an LLVM of its own.
    bool showsThatIgcCannotBeHosted() const {
        const auto isOfIgc = [](const protocol::PassDeclared& pass) {
            return pass.unitKind != protocol::UnitKind::None && pass.stage != "Input";
        };
        return job_.origin == Origin::Worker && job_.target.usesIgc() && !options_.stop.stop_requested() &&
               ((run_.tools.empty() && steps_ == 0) ||
                (run_.outcome == Outcome::Succeeded && std::ranges::none_of(passes_, isOfIgc)));
    }

private:
    Result<> on(protocol::Described&& described);
    Result<> on(protocol::Rejected&& rejection);
    Result<> on(protocol::PassDeclared&& pass);
    Result<> on(protocol::StepStarted&& started);
    Result<> on(protocol::StepFinished&& finished);
    Result<> on(protocol::Listing&& listing);
    Result<> on(protocol::ModulePrinted&& module);
    static Result<> on(const auto& /*other*/) { return {}; }

    Result<> tick();

    Result<Outcome> finish(Outcome outcome);
    Result<> addFatalStep(Ending death);

    Job job_;
    QString file_;
    const RecordingOptions& options_;
    TraceWriter writer_;
    RunInfo run_;
    QElapsedTimer clock_;
    qint64 lastCommitMs_ = -kCommitIntervalMs;

    std::vector<protocol::PassDeclared> passes_;
    protocol::StepStarted lastStarted_;
    bool stepIsOpen_ = false;
    qint64 stepStartNs_ = 0;
    int steps_ = 0;
    int committedSteps_ = 0;
    bool failed_ = false;
    bool rejected_ = false;
};

Result<Outcome> Recording::run() {
    const Listener listener{
        .onEvent =
            [this](protocol::Event&& event) {
                return std::visit(
                    [this](auto&& each) { return this->on(std::forward<decltype(each)>(each)); },
                    std::move(event));
            },
        .onTick = [this] { return tick(); }};
    Ending ending = TRY(produceEvents(job_, options_, listener));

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
    run_.outcome = outcome;
    run_.seconds = static_cast<double>(clock_.elapsed()) / 1000;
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
    lastCommitMs_ = clock_.elapsed();
    TRY(writer_.commit());
    committedSteps_ = steps_;
    if (options_.onProgress) {
        const std::vector<std::string>& functions = lastStarted_.functions;
        options_.onProgress({.steps = steps_,
                             .running = toQString(passes_[lastStarted_.pass].key() +
                                                  (functions.empty() ? "" : " on " + functions.front())),
                             .file = file_});
    }
    return {};
}

/// Blames the step that was running. If none was, the death becomes a step of its own.
Result<> Recording::addFatalStep(Ending death) {
    if (!stepIsOpen_) {
        const Culprit culprit =
            culpritIn(death.log.backtrace).value_or(Culprit{.pass = protocol::kBetweenPasses});
        protocol::PassDeclared pass{.stage = passes_[lastStarted_.pass].stage,
                                    .name = culprit.pass,
                                    .unitKind = culprit.function.empty() ? protocol::UnitKind::None
                                                                         : protocol::UnitKind::Function};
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

Result<> checkDestination(const Job& job, const QFileInfo& destination) {
    const auto refuse = [&](const QString& cause) {
        return fail({.cause = "cannot write the trace: " + cause,
                     .remedy = "Choose another path for it.",
                     .place = Place{.file = destination.filePath()}});
    };
    if (destination.exists() && !destination.isFile())
        return refuse("this is not a regular file");
    if (destination.exists() && destination == QFileInfo(job.input.path))
        return refuse("this is the input");
    if (!destination.dir().exists())
        return refuse("its folder does not exist");
    return {};
}

void removeTrace(const QString& file) {
    QFile::remove(file);
    QFile::remove(file + "-journal");
}

} // namespace

Result<Outcome> record(const Job& job, const QString& path, const RecordingOptions& options) {
    const QFileInfo destination(path);
    TRY(checkDestination(job, destination));
    const bool replaces = destination.size() > 0;
    const QString file = replaces ? path + ".partial" : path;
    removeTrace(file);

    std::optional<Recording> recording(std::in_place, job, file, options);
    Result<Outcome> outcome = recording->run();
    if (const Result<Job> dumping = recording->showsThatIgcCannotBeHosted() ? throughOcloc(job) : fail("")) {
        recording.reset();
        removeTrace(file);
        outcome = recording.emplace(*dumping, file, options).run();
    }
    const bool keep = outcome || recording->hasCommitted();
    recording.reset();
    if (!keep)
        removeTrace(file);

    std::error_code error;
    if (outcome && replaces) {
        QFile::remove(path + "-journal"); // SQLite would apply it to the new trace
        std::filesystem::rename(QFileInfo(file).filesystemFilePath(), destination.filesystemFilePath(),
                                error);
    }
    if (error)
        return fail("cannot replace " + path + ": " + toQString(error.message()),
                    "The new trace is " + file + ".");
    return outcome;
}

} // namespace irscope
