// irscope passes
#include "app/cli/Output.h"
#include "core/analysis/PassDescriptions.h"
#include "core/engines/Registry.h"
#include "core/replay/SkippablePasses.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class PassesCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "passes",
                .purpose =
                    "List a run's pipeline, as --skip names it, and say which passes cannot be skipped",
                .example = "irscope passes blur.irscope"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.flag("--all", all_, "instead, all the names that the run's engine takes in --passes");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        QJsonArray json;
        QStringList lines;
        if (all_) {
            lines = TRY(compilerOf(trace.job()).passNames());
            json = QJsonArray::fromStringList(lines);
        }
        for (const PipelineEntry& entry :
             all_ ? std::vector<PipelineEntry>() : TRY(pipelineOf(trace, replay_))) {
            const Pass& pass = trace.timeline().passes().at(entry.pass);
            json << QJsonObject{{"pass", entry.label},
                                {"stage", entry.stage},
                                {"description", descriptionOf(pass)},
                                {"changed", entry.changes},
                                {"skipped", entry.skipped},
                                {"required", !entry.obstacle.isEmpty()},
                                {"reason", entry.obstacle}};
            lines << (entry.stage.leftJustified(14) + entry.label.leftJustified(44) + u' ' +
                      (entry.skipped              ? "skipped"
                       : entry.obstacle.isEmpty() ? ""
                                                  : "required: " + entry.obstacle))
                         .trimmed();
        }
        if (json_)
            print(QJsonDocument(json));
        else
            printLine(lines.join(u'\n'));
        return Success;
    }

private:
    QString path_;
    bool all_ = false;
    bool json_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> passesCommand() {
    return std::make_unique<PassesCommand>();
}

} // namespace irscope::cli
