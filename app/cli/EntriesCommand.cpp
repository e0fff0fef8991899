// irscope entries
#include "app/cli/Output.h"
#include "core/analysis/CallGraph.h"
#include "core/analysis/Demangling.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

void printFunction(const CallGraph& graph, int function) {
    printLine(demangled(graph.functions()[function].name));
    const CallGraph::Chains found = graph.chainsOf(function);
    for (const CallGraph::Chain& chain : found.chains)
        printLine("  " + graph.describe(chain));
    if (!found.complete)
        printLine("  and by further chains");
    for (const QString& remark : graph.remarksOn(function))
        printLine("  " + remark);
}

class EntriesCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "entries",
                .purpose = "For each function, print the entry points that reach it, and by which calls",
                .example = "irscope entries blur.irscope 1 --function pixel"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, kStepHelp);
        syntax.optional("--function", function_, "only this function");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const QString only = TRY(findFunction(trace.timeline(), function_));
        const CallGraph graph = TRY(CallGraph::after(trace, TRY(findStep(trace.timeline(), step_))));
        if (graph.functions().empty())
            printWarning(
                "there are no functions after this step; for SPIR-V and OpenCL C, the IR begins at step 1");

        QJsonObject json;
        for (int index = 0; index < std::ssize(graph.functions()); ++index) {
            const CallGraph::Function& function = graph.functions()[index];
            if (only.isEmpty() ? function.isDeclaration : function.name != only)
                continue;
            QJsonArray entries;
            for (const int entry : function.entries)
                entries.append(graph.functions()[entry].name);
            if (json_)
                json.insert(function.name, entries);
            else
                printFunction(graph, index);
        }
        if (json_)
            print(QJsonDocument(json));
        return Success;
    }

private:
    QString path_;
    QString step_;
    QString function_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> entriesCommand() {
    return std::make_unique<EntriesCommand>();
}

} // namespace irscope::cli
