// irscope debug
#include "app/cli/Output.h"
#include "core/replay/StepDebugging.h"
#include "core/support/Interruption.h"
#include "core/support/Program.h"
#include "core/trace/StepNames.h"

#include <QStandardPaths>

#include <csignal>

namespace irscope::cli {
namespace {

class DebugCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "debug",
                .purpose = "Replay up to just before a step, and attach gdb there",
                .example = "irscope debug crash.irscope last --ex continue"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, kStepHelp);
        syntax.flag("--wait", waits_, "only print the command that attaches, and wait for any debugger");
        syntax.optional("--ex", firstCommand_, "a first command for gdb");
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        const int step = TRY(findStep(trace.timeline(), step_));
        if (!waits_ && QStandardPaths::findExecutable("gdb").isEmpty())
            return fail("gdb is not installed", "Install it, or add --wait and attach another debugger.");
        std::stop_source stop;
        replay_.stop = stop.get_token();
        std::optional<Interruption> interruption(std::in_place, [&] { stop.request_stop(); });
        Result<Exit> debugger;
        TRY(debugStep(trace, step, replay_, [&](QStringList command) {
            printNote("The worker is held before " + describeStep(trace.timeline(), step) +
                      ". `continue` runs the pass.\n  " + command.join(u' '));
            if (waits_)
                return;
            interruption.reset(); // Ctrl-C is gdb's from now on
            std::ignore = std::signal(SIGINT, SIG_IGN);
            if (!firstCommand_.isEmpty())
                command << "-ex" << firstCommand_;
            debugger = runProgram(
                {.program = command.front(), .arguments = command.sliced(1), .ownsTerminal = true});
            stop.request_stop();
        }));
        TRY(debugger);
        return Success;
    }

private:
    QString path_, step_, firstCommand_;
    bool waits_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> debugCommand() {
    return std::make_unique<DebugCommand>();
}

} // namespace irscope::cli
