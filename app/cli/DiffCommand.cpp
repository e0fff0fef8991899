// irscope diff
#include "app/cli/Output.h"
#include "core/diff/Unified.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

namespace irscope::cli {
namespace {

class DiffCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "diff",
                .purpose = "Print what a step, or a range of steps, changed",
                .example = "irscope diff blur.irscope 'instcombine#1' --function blur"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", first_, kStepHelp);
        syntax.optional("TO", second_, "compare the module after STEP with the module after this step");
        syntax.optional("--function", function_, "only this function");
        syntax.flag("--raw", raw_, "count new numbers of values, blocks and metadata as changes");
        syntax.flag("--no-debug-info", hideDebugInfo_, "leave out debug locations and records");
        syntax.flag("--no-attachments", hideAttachments_, "leave out the other metadata attachments");
        syntax.number("-U,--context", context_, "unchanged lines around each change");
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const Timeline& timeline = trace.timeline();
        const QString function = TRY(findFunction(timeline, function_));
        const int first = TRY(findStep(timeline, first_, function));
        const int to = second_.isEmpty() ? first : TRY(findStep(timeline, second_, function));
        const int from = second_.isEmpty() ? first - 1 : first;

        const DiffOptions options{
            .raw = raw_, .debugInfo = !hideDebugInfo_, .attachments = !hideAttachments_};
        const std::string diff = toUnified(
            TRY(compareParts(trace, changedBetween(timeline, from, to, function), options)), context_);
        printDiff(diff);
        return Success;
    }

private:
    QString path_;
    QString first_;
    QString second_;
    QString function_;
    bool raw_ = false;
    bool hideDebugInfo_ = false;
    bool hideAttachments_ = false;
    int context_ = 3;
};

} // namespace

std::unique_ptr<Command> diffCommand() {
    return std::make_unique<DiffCommand>();
}

} // namespace irscope::cli
