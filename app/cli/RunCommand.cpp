// irscope run
#include "app/cli/Output.h"
#include "core/analysis/StepReport.h"
#include "core/engine/Interruption.h"
#include "core/engine/Planner.h"
#include "core/engine/Recording.h"
#include "core/engine/Replay.h"
#include "core/lit/Report.h"
#include "core/lit/TestJob.h"

namespace irscope::cli {
namespace {

class RunCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "run",
                .purpose = "Record a compilation, with no display",
                .example = "irscope run blur.cl --target intel:dg2 -o blur.irscope"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("INPUT", input_, "a program, IGC's dumps, or an LLVM log; - is standard input");
        syntax.required("-o,--output", output_, "the trace to write");
        syntax.flag("--complete", complete_,
                    "also fetch what would need a replay, so that the trace can be sent on");
        syntax.flag("--live", live_,
                    "compile the input that dumps or a trace hold, with its target and options");
        syntax.flag("--trust", trusted_, "with --live: even if those options are someone else's");
        syntax.job(options_);
    }

    Result<ExitStatus> execute() override {
        const Job job = TRY(plan());
        std::stop_source stop;
        const Interruption interruption([&] { stop.request_stop(); });
        const auto onProgress = [](const Progress& progress) {
            showProgress(QString("step %1: %2").arg(progress.steps).arg(progress.running));
        };
        const Result<Outcome> recorded =
            record(job, output_, {.stop = stop.get_token(), .onProgress = onProgress});
        showProgress({});
        const Outcome outcome = TRY(recorded);

        const Trace trace = TRY(Trace::open(output_));
        if (complete_ && outcome != Outcome::Cancelled)
            if (const Result<> completed = completeTrace(trace, {.trusted = true, .stop = stop.get_token()});
                !completed)
                printWarning("the trace is not complete: " + completed.error().cause);
        for (const QString& note : notesOn(trace))
            printNote("note: " + note);
        if (const std::optional<int> failed = trace.timeline().failedStep())
            printNote(TRY(describeFailure(trace, *failed)));
        printNote(output_ + ": " + describeRun(trace));
        if (job.test && outcome != Outcome::Cancelled)
            return check(job, stop.get_token());
        return outcome == Outcome::Succeeded   ? Success
               : outcome == Outcome::Cancelled ? Interrupted
                                               : CompilerFailed;
    }

private:
    Result<Job> plan() {
        const bool isTrace = Trace::isTraceFile(input_);
        if (isTrace && !live_)
            return fail({.cause = "this is a trace already",
                         .remedy = "Read it with `irscope steps`, open it in the window, or add --live to "
                                   "compile its input again.",
                         .place = Place{.file = input_}});
        Job held = isTrace ? TRY(Trace::open(input_)).job()
                           : TRY(lit::planRun(TRY(loadInput(input_, options_.forLoading())), options_));
        if (!live_ || (!isTrace && !held.isImport()))
            return held;
        options_.target = options_.target.isEmpty() ? held.options.target : options_.target;
        if (options_.compilerOptions.isEmpty() && !held.options.compilerOptions.isEmpty()) {
            if (!trusted_)
                return fail("the input comes with the options " + held.options.compilerOptions,
                            "If you trust them, add --trust.");
            options_.compilerOptions = held.options.compilerOptions;
        }
        return lit::planRun(TRY(inputToRerun(held)), options_);
    }
    /// For a test, the status is its verdict: it may expect its compiler to fail.
    Result<ExitStatus> check(const Job& job, const std::stop_token& stop) const {
        const lit::Test test = TRY(lit::prepareTest(job.input, options_));
        const lit::TestResult result = TRY(lit::runTest(test, stop));
        printNote(lit::describe(test, result, /*everyCheck=*/false));
        return result.verdict == lit::Verdict::Unsupported ? WrongUse
               : result.isFailure()                        ? CompilerFailed
                                                           : Success;
    }

    QString input_;
    QString output_;
    bool complete_ = false;
    bool live_ = false;
    bool trusted_ = false;
    JobOptions options_;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace irscope::cli
