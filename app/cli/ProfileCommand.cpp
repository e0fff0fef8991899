// irscope profile
#include "app/cli/Output.h"
#include "core/analysis/Profile.h"
#include "core/analysis/StepReport.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class ProfileCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "profile",
                .purpose = "List the passes by their time, or by the instructions that they add",
                .example = "irscope profile blur.irscope --by-growth | head"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("--function", function_, "only steps that ran on this function");
        syntax.flag("--by-growth", byGrowth_, "sort by the change in instructions");
        syntax.flag("--occurrences", byOccurrence_, "a row for each occurrence of a pass");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const QString function = TRY(findFunction(trace.timeline(), function_));
        std::vector<PassCost> costs = profileOf(trace.timeline(), function, !byOccurrence_);
        if (byGrowth_)
            std::ranges::stable_sort(costs, std::greater(), &PassCost::growth);

        QJsonArray json;
        if (!json_)
            printLine("     time  share  growth    runs changed  pass");
        for (const PassCost& cost : costs) {
            if (json_)
                json << QJsonObject{
                    {"pass", cost.pass},       {"seconds", static_cast<double>(cost.nanoseconds) / 1e9},
                    {"growth", cost.growth},   {"runs", cost.runs},
                    {"changed", cost.changes}, {"slowestStep", cost.slowestStep}};
            else
                printLine(formatDuration(cost.nanoseconds).rightJustified(9) +
                          QString::asprintf(" %5.1f%% %+7d %7d %7d  ", cost.share, cost.growth, cost.runs,
                                            cost.changes) +
                          cost.pass);
        }
        if (json_)
            print(QJsonDocument(json));
        return Success;
    }

private:
    QString path_;
    QString function_;
    bool byGrowth_ = false;
    bool byOccurrence_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> profileCommand() {
    return std::make_unique<ProfileCommand>();
}

} // namespace irscope::cli
