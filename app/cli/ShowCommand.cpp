// irscope show
#include "app/cli/Output.h"
#include "core/history/History.h"
#include "core/replay/Replay.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

namespace irscope::cli {
namespace {

std::string withBlame(const Timeline& timeline, std::string_view text, const std::vector<int>& steps) {
    const QStringList labels = passLabels(timeline);
    std::string blamed;
    for (std::size_t index = 0; const std::string_view line : splitLines(text)) {
        const int step = steps[index++];
        const QString label =
            step < 0 ? QString()
                     : QString::number(step).rightJustified(6) + u' ' + labels[timeline.steps()[step].pass];
        blamed.append(label.leftJustified(36).toStdString()).append(" | ").append(line).push_back('\n');
    }
    return blamed;
}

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
        syntax.flag("--blame", blames_, "with --function: before each line, the last step that changed it");
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        const Timeline& timeline = trace.timeline();
        const QString function = TRY(findFunction(timeline, function_));
        const int step = TRY(findStep(timeline, step_, function));
        if (timeline.steps()[step].failed())
            printWarning(QString("step %1 failed, so this is what it was given").arg(step));

        if (blames_ && function.isEmpty())
            return fail("--blame needs a function", "Name one with --function.");
        if (function.isEmpty()) {
            const Artifact module = TRY(moduleAt(trace, step, replay_));
            printWarning(module.warning);
            print(module.text);
        } else if (const Change* code =
                       timeline.codeAt(function, timeline.steps()[step].failed() ? step - 1 : step)) {
            const std::string text = TRY(trace.text(*code));
            print(blames_ ? withBlame(timeline, text, TRY(history::blame(trace, function, code->step)))
                          : text);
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
    bool blames_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> showCommand() {
    return std::make_unique<ShowCommand>();
}

} // namespace irscope::cli
