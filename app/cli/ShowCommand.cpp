// irscope show
#include "app/cli/Output.h"
#include "core/engine/Replay.h"
#include "core/trace/StepNames.h"

namespace irscope::cli {
namespace {

class ShowCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "show",
                .purpose = "Print the exact module after a step, or one function",
                .example = "irscope show blur.irscope 'sroa#1' > after-sroa.ll"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, kStepHelp);
        syntax.optional("--function", function_, "only this function, which needs no replay");
        syntax.flag("--trust", replay_.trusted, kTrustHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const Timeline& timeline = trace.timeline();
        const QString function = TRY(findFunction(timeline, function_));
        const int step = TRY(findStep(timeline, step_, function));
        if (timeline.steps()[step].failed())
            printWarning(QString("step %1 failed, so this is what it was given").arg(step));

        if (function.isEmpty()) {
            const Artifact module = TRY(moduleAt(trace, step, replay_));
            printWarning(module.warning);
            print(module.text);
        } else if (const Change* code =
                       timeline.codeAt(function, timeline.steps()[step].failed() ? step - 1 : step)) {
            print(TRY(trace.text(*code)));
        } else {
            return fail(QString("'%1' does not exist after step %2").arg(function, QString::number(step)),
                        "`irscope steps --function` lists the steps that have it.");
        }
        return Success;
    }

private:
    QString path_;
    QString step_;
    QString function_;
    ReplayOptions replay_;
};

} // namespace

std::unique_ptr<Command> showCommand() {
    return std::make_unique<ShowCommand>();
}

} // namespace irscope::cli
