// irscope run
#include "app/cli/InputArgument.h"
#include "app/cli/Output.h"
#include "core/analysis/StepReport.h"
#include "core/compare/SelfCheck.h"
#include "core/engines/Registry.h"
#include "core/lit/Report.h"
#include "core/replay/Consent.h"
#include "core/replay/Recording.h"
#include "core/replay/Replay.h"
#include "core/runs/Planning.h"
#include "core/support/Interruption.h"

namespace irscope::cli {
namespace {

/// A million steps take a while to read, so most of them are read while the compiler is still at work.
void catchUp(std::optional<Trace>& soFar, const Progress& progress) {
    constexpr int kLeastSteps = 5'000;
    const int known = soFar ? soFar->timeline().stepCount() : 0;
    if (progress.steps - known < std::max(kLeastSteps, known / 8))
        return;
    if (Result<Trace> trace = soFar ? soFar->refreshed() : Trace::open(progress.file))
        soFar = *std::move(trace);
}

class RunCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "run",
                .purpose = "Record a compilation, with no display",
                .example = "irscope run blur.cl --target intel:dg2 -o blur.irscope"};
    }

    void declare(Syntax& syntax) override {
        syntax.optional("INPUT", input_,
                        "a program, IGC's dumps, or an LLVM log; - is standard input. Or, at the end, -- and "
                        "a build command");
        syntax.moreFiles("SHADER", options_.otherStages, kShadersHelp);
        syntax.required("-o,--output", output_, "the trace to write");
        syntax.flag("--complete", complete_,
                    "also fetch what would need a replay, so that the trace can be sent on");
        syntax.flag("--no-finalizer", skipsFinalizer_,
                    "with --complete, leave out the steps of Intel's finalizer, which take longest");
        syntax.flag(
            "--live", live_,
            "compile the input that dumps or a trace hold, with each of its options that is not given anew");
        syntax.flag("--trust", trusted_,
                    "run the command that a database has; with --live, use options that are someone else's");
        syntax.flag("--no-self-check", skipsSelfCheck_,
                    "do not compare the instructions with those of the plain command");
        syntax.flag("--force", forced_, kForceHelp);
        syntax.job(options_);
        syntax.noteGiven("--timeout", givesTimeout_);
    }

    Result<ExitStatus> execute() override {
        Result<ExitStatus> status = run();
        if (status || !stop_.stop_requested())
            return status;
        printError(status.error());
        return Interrupted;
    }

private:
    Result<ExitStatus> run() {
        TRY(resolveInput(input_, options_, trusted_));
        // Until standard input has been read, Ctrl-C simply ends irscope.
        std::optional<Input> input;
        if (!Trace::isTraceFile(input_))
            input = TRY(loadInput(input_, options_.forLoading()));
        const Interruption interruption([this] { stop_.request_stop(); });
        const std::stop_token stop = stop_.get_token();
        const Job job = TRY(input ? planFor(*std::move(input)) : planForTrace());

        std::optional<Trace> soFar;
        const auto onProgress = [&](const Progress& progress) {
            catchUp(soFar, progress);
            showProgress(QString("step %1: %2").arg(progress.steps).arg(progress.running));
        };
        const Result<Recorded> recorded =
            record(job, output_, {.stop = stop, .onProgress = onProgress, .replacesAnyFile = forced_});
        showProgress({});
        const auto [outcome, file, permit] = TRY(recorded);

        const Trace trace = TRY(soFar && soFar->path() == file ? soFar->refreshed() : Trace::open(file));
        const std::optional<SelfCheck> selfCheck = checkItself(trace, {.permit = permit, .stop = stop});
        if (complete_ && outcome != Outcome::Cancelled)
            if (const Result<> completed =
                    completeTrace(trace, {.permit = permit, .stop = stop}).and_then([&] {
                        return job.options.skips.empty() && !skipsFinalizer_
                                   ? FinalizerSteps().fetch(trace, {.permit = permit, .stop = stop})
                                   : Result<>();
                    });
                !completed)
                printWarning("the trace is not complete: " + completed.error().cause);
        if (job.plan.reason.contains("; device ") || job.plan.reason.contains("no triple, but"))
            printNote("note: " + job.plan.reason);
        for (const QString& note : notesOn(trace))
            printNote("note: " + note);
        if (const std::optional<int> failed = trace.timeline().failedStep())
            printNote(TRY(describeFailure(trace, *failed)));
        if (selfCheck && !selfCheck->difference.empty() && !job.isBuild()) {
            printNote("note: " + selfCheck->whose +
                      " has an LLVM of its own. `irscope asm --difference` shows where its code differs.");
        } else if (selfCheck && !selfCheck->difference.empty()) {
            printWarning("the recording has " + selfCheck->verdict +
                         ". --through-log records the command's own compiler, whatever it does.");
            printDiff(selfCheck->difference);
        }
        printNote(file + ": " + describeRun(trace) + (selfCheck ? "; " + selfCheck->verdict : QString()));
        if (file != output_)
            printNote(output_ + " is as it was. The partial trace is " + file + u'.');
        if (stop.stop_requested())
            return Interrupted;
        if (job.test)
            return check(job, stop);
        return outcome == Outcome::Succeeded ? Success : CompilerFailed;
    }

    std::optional<SelfCheck> checkItself(const Trace& trace, const ReplayOptions& replay) const {
        const Result<std::optional<SelfCheck>> check =
            (skipsSelfCheck_ ? Result<>() : PlainAssembly().fetch(trace, replay)).and_then([&] {
                return selfCheckOf(trace);
            });
        if (!check)
            printWarning("the recording was not compared with the plain command: " + check.error().cause);
        return check.value_or(std::nullopt);
    }

    Result<Job> planFor(Input input) const {
        Job job = TRY(planRun(std::move(input), options_, stop_.get_token(), printNote));
        return live_ && capabilitiesOf(job).imports ? planAgain(job, /*isOwn=*/false) : job;
    }

    Result<Job> planForTrace() const {
        if (!live_)
            return fail({.cause = "this is a trace already",
                         .remedy = "Read it with `irscope steps`, open it in the window, or add --live to "
                                   "compile its input again.",
                         .place = Place{.file = input_}});
        const Trace trace = TRY(Trace::open(input_));
        return planAgain(trace.job(), !capabilitiesOf(trace.job()).imports && Permit().covers(trace));
    }

    /// `isOwn` says that the job's options are this user's.
    Result<Job> planAgain(const Job& held, bool isOwn) const {
        Input input = TRY(inputToRerun(held));
        if (!options_.includeFolders.empty() && !held.isBuild())
            input.headers = {}; // they are looked for anew
        JobOptions options = optionsToRerun(held, options_, input.notes);
        // An option that is given anew counts even if it has its default value. -O sets `ignoresRunLines`.
        if (options_.ignoresRunLines) {
            options.optLevel = options_.optLevel;
            options.keepsSizeLevel = false;
        }
        options.timeoutSeconds = givesTimeout_ ? options_.timeoutSeconds : options.timeoutSeconds;

        if (!isOwn && !trusted_ && describeRiskyOptions(options) != describeRiskyOptions(options_))
            return fail("the input comes with " + describeRiskyOptions(held.options),
                        "If you trust them, add --trust.");
        return planRun(std::move(input), options, stop_.get_token(), printNote);
    }

    /// For a test, the status is its verdict: it may expect its compiler to fail.
    static Result<ExitStatus> check(const Job& job, const std::stop_token& stop) {
        const lit::Test test = TRY(lit::prepareTest(lit::testOf(job), job.givenOptions()));
        const lit::TestResult result = TRY(lit::runTest(test, stop));
        printNote(lit::describe(test, result, /*everyCheck=*/false));
        return result.verdict == lit::Verdict::Unsupported ? WrongUse
               : result.isFailure()                        ? CompilerFailed
                                                           : Success;
    }

    QString input_;
    QString output_;
    bool complete_ = false;
    bool skipsFinalizer_ = false;
    bool live_ = false;
    bool trusted_ = false;
    bool forced_ = false;
    bool skipsSelfCheck_ = false;
    bool givesTimeout_ = false;
    JobOptions options_;
    std::stop_source stop_;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace irscope::cli
