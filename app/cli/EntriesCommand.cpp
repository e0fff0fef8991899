// irscope entries
#include "app/cli/Output.h"
#include "core/analysis/CallGraph.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

void printFunction(const CallGraph& graph, int function) {
    printLine(graph.functions()[function].title);
    const CallGraph::Chains found = graph.chainsOf(function);
    for (const CallGraph::Chain& chain : found.chains)
        printLine("  " + graph.describe(chain));
    if (!found.complete)
        printLine("  and by further chains");
    for (const QString& remark : graph.remarksOn(function))
        printLine("  " + remark);
}

/// Kernels come first. Twins and library helpers are folded away, unless one is asked for.
void printText(const CallGraph& whole, const Functions& functions, const QString& only) {
    const CallGraph graph = functions.roleOf(only) == Functions::Role::Twin ? whole : whole.folded(only);
    QStringList names;
    for (const CallGraph::Function& function : graph.functions())
        if (only.isEmpty() ? !function.isDeclaration : function.name == only)
            names << function.name;
    for (const QString& name : functions.sorted(names))
        if (const std::optional<int> function = graph.find(name))
            printFunction(graph, *function);
}

void printJson(const CallGraph& graph, const QString& only) {
    QJsonObject json;
    for (const CallGraph::Function& function : graph.functions()) {
        if (only.isEmpty() ? function.isDeclaration : function.name != only)
            continue;
        QJsonArray entries;
        for (const int entry : function.entries)
            entries.append(graph.functions()[entry].name);
        json.insert(function.name, entries);
    }
    print(QJsonDocument(json));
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
        const Functions functions(trace);
        const CallGraph graph =
            TRY(CallGraph::after(trace, TRY(findStep(trace.timeline(), step_)), functions));
        if (graph.functions().empty())
            printWarning(
                "there are no functions after this step; for SPIR-V and OpenCL C, the IR begins at step 1");

        if (json_)
            printJson(graph, only);
        else
            printText(graph, functions, only);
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
