// irscope run
#include "app/cli/Output.h"
#include "core/analysis/StepReport.h"
#include "core/engine/Interruption.h"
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
        syntax.required("INPUT", input_, "a .ll, .bc, .spv, .spvasm or .cl file");
        syntax.required("-o,--output", output_, "the trace to write");
        syntax.flag("--complete", complete_,
                    "also fetch what would need a replay, so that the trace can be sent on");
        syntax.job(options_);
    }

    Result<ExitStatus> execute() override {
        if (Trace::isTraceFile(input_))
            return fail({.cause = "this is a trace already",
                         .remedy = "Read it with `irscope steps`, or open it in the window.",
                         .place = Place{.file = input_}});
        const Job job = TRY(lit::planRun(TRY(loadInput(input_)), options_));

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
    JobOptions options_;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace irscope::cli
