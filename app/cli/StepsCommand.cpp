// irscope steps
#include "app/cli/Output.h"
#include "core/analysis/StepReport.h"
#include "core/analysis/Warnings.h"
#include "core/replay/FinalizerSteps.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class StepsCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "steps",
                .purpose = "List a trace's steps",
                .example = "irscope steps blur.irscope --changed --function blur"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.flag("--changed", changedOnly_, "only steps that changed something, warned or failed");
        syntax.optional("--function", function_, "only steps that ran on this function or changed it");
        syntax.optional("--finalizer", kernel_, "first fetch the steps of Intel's finalizer for this kernel");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        Trace trace = TRY(Trace::open(path_));
        if (!kernel_.isEmpty())
            trace = TRY(withFinalizerSteps(trace, TRY(findFunction(trace.timeline(), kernel_)),
                                           {.permit = trust_.permitFor(trace)}));
        const Timeline& timeline = trace.timeline();
        function_ = TRY(findFunction(timeline, function_));
        warned_.catchUp(trace);
        std::vector<int> steps;
        for (int step = 0; step < timeline.stepCount(); ++step)
            if (timeline.concerns(step, function_) &&
                (!changedOnly_ || timeline.changes(step, function_) || timeline.steps()[step].failed() ||
                 warned_.steps.contains(step)))
                steps.push_back(step);
        TRY(json_ ? printJson(trace, steps) : printTable(trace, steps));
        return Success;
    }

private:
    /// One object a line, since there can be a million.
    Result<> printJson(const Trace& trace, const std::vector<int>& steps) const {
        print("[");
        const char* separator = "\n";
        for (const int step : steps) {
            print(std::exchange(separator, ",\n"));
            print(QJsonDocument(TRY(toJson(trace, step))).toJson(QJsonDocument::Compact).toStdString());
        }
        print("\n]\n");
        return {};
    }

    Result<QJsonObject> toJson(const Trace& trace, int index) const {
        const Timeline& timeline = trace.timeline();
        const Step& step = timeline.steps()[index];
        const Pass& pass = timeline.passOf(index);
        const Unit& unit = timeline.unitOf(index);
        QJsonObject json{{"index", index},
                         {"stage", pass.stage},
                         {"pass", pass.key()},
                         {"name", pass.name},
                         {"occurrence", pass.occurrence},
                         {"builtIn", pass.builtIn},
                         {"unit", unit.name()},
                         {"unitKind", toString(pass.unitKind)},
                         {"changed", timeline.changes(index, function_)},
                         {"status", toString(step.status)},
                         {"delta", timeline.deltaOf(index, function_)},
                         {"seconds", static_cast<double>(step.nanoseconds) / 1e9}};
        const protocol::StepLog log = TRY(trace.log(index));
        for (const auto& [key, text] :
             {std::pair("loop", unit.loop), std::pair("message", toQString(log.failure)),
              std::pair("output", toQString(log.output)), std::pair("backtrace", toQString(log.backtrace))})
            if (!text.isEmpty())
                json.insert(key, text);
        if (warned_.steps.contains(index))
            json.insert("warnings", QJsonArray::fromStringList(warningsIn(log)));
        return json;
    }

    Result<> printTable(const Trace& trace, const std::vector<int>& steps) const {
        const Timeline& timeline = trace.timeline();
        const QStringList labels = passLabels(timeline);
        const std::shared_ptr<const ShortNames> names = shortNamesOf(timeline);
        const auto row = [](const QString& index, const QString& stage, const QString& pass,
                            const QString& change, const QString& time, const QString& unit) {
            printLine(index.rightJustified(6) + "  " + stage.leftJustified(13) + ' ' +
                      pass.leftJustified(40) + ' ' + change.rightJustified(10) + ' ' +
                      time.rightJustified(9) + "  " + unit);
        };
        row("step", "stage", "pass", "change", "time", "unit");
        for (const int index : steps) {
            const Step& step = timeline.steps()[index];
            const Unit& unit = timeline.unitOf(index);
            const int delta = timeline.deltaOf(index, function_);
            const QString change = step.status != Status::Ok            ? toString(step.status)
                                   : delta != 0                         ? QString::asprintf("%+d", delta)
                                   : timeline.changes(index, function_) ? "changed"
                                                                        : "";
            row(QString::number(index), timeline.passOf(index).stage, labels[step.pass], change,
                formatDuration(step.nanoseconds),
                (unit.functions.empty() ? unit.name() : names->joined(unit.functions)) +
                    (unit.loop.isEmpty() ? "" : ", loop " + unit.loop));
            if (step.failed())
                printLine(QString(8, u' ') + toQString(TRY(trace.log(index)).failure).section(u'\n', 0, 0));
            else if (warned_.steps.contains(index))
                printLine(QString(8, u' ') + warningsIn(TRY(trace.log(index))).front());
        }
        return {};
    }

    QString path_;
    QString function_;
    bool changedOnly_ = false;
    QString kernel_;
    Trust trust_;
    bool json_ = false;
    WarnedSteps warned_;
};

} // namespace

std::unique_ptr<Command> stepsCommand() {
    return std::make_unique<StepsCommand>();
}

} // namespace irscope::cli
