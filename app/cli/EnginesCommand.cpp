// irscope engines
#include "app/cli/Output.h"
#include "core/engines/AddedList.h"
#include "core/engines/Registry.h"
#include "core/support/Interruption.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class EnginesCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "engines",
                .purpose = "List the engines, or add or remove your own build of LLVM, IGC or Mesa",
                .example = "irscope engines add ~/llvm-project/build"};
    }

    void declare(Syntax& syntax) override {
        syntax.optional("ACTION", action_, "`add` or `remove`");
        syntax.optional("PATH", subject_,
                        "to add: an LLVM's build folder, install folder or llvm-config, an ocloc, or a "
                        "Mesa's Vulkan driver; to "
                        "remove: an engine's id");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        if (action_.isEmpty())
            return list();
        if ((action_ != "add" && action_ != "remove") || subject_.isEmpty())
            return fail("`irscope engines` takes `add PATH`, `remove ID`, or nothing",
                        "See `irscope engines --help`.");
        if (action_ == "remove")
            return removeEngine(subject_).map([] { return Success; });

        std::stop_source stop;
        const Interruption interruption([&] { stop.request_stop(); });
        const QJsonObject before = readAddedList();
        const Result<AddedEngine> added = addEngine(subject_, printNote, stop.get_token());
        if (stop.stop_requested())
            return Interrupted;
        const auto [id, note, use] = TRY(added);
        printWarning(note);
        printNote("Added. It is chosen automatically for " + use + ". Otherwise, use --engine " + id);
        for (const QString& other : readAddedList().keys())
            if (other != id && !before.contains(other))
                printNote("Also added: " + other);
        if (json_)
            print(QJsonDocument(QJsonObject{{"id", id}, {"note", note}}));
        else
            printLine(id);
        return Success;
    }

private:
    ExitStatus list() const {
        QJsonArray json;
        for (const Engine* engine : installedEngines()) {
            if (!engine->isListed() || engine->capabilities().imports)
                continue;
            json << QJsonObject{
                {"id", engine->id()}, {"name", engine->name()}, {"added", engine->capabilities().isAdded}};
            if (!json_)
                printLine(engine->id().leftJustified(24) + "  " + engine->name());
        }
        if (json_)
            print(QJsonDocument(json));
        return Success;
    }

    QString action_;
    QString subject_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> enginesCommand() {
    return std::make_unique<EnginesCommand>();
}

} // namespace irscope::cli
