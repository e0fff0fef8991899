#include "core/analysis/graph/CallerTree.h"

namespace irscope {
namespace {

CallerRow rowOf(const CallGraph& graph, int function, QStringList remarks) {
    const CallGraph::Function& own = graph.functions()[function];
    if (own.isEntry())
        remarks.prepend(own.describeEntry());
    return {.function = own.name, .title = own.title, .note = remarks.join("; ")};
}

} // namespace

CallerRow callerTreeOf(const CallGraph& graph, int function) {
    const std::vector<CallGraph::Function>& functions = graph.functions();
    CallerRow root = rowOf(graph, function, graph.remarksOn(function));
    root.warns = !graph.warningsOn(function).empty();
    const CallGraph::Chains found = graph.chainsOf(function);
    for (const CallGraph::Chain& chain : found.chains) {
        CallSet calls;
        for (std::size_t link = 1; link < chain.size(); ++link)
            calls.insert({functions[chain[link]].name, functions[chain[link - 1]].name});
        root.calls += calls;
        CallerRow* row = &root;
        for (const int caller : std::span(chain).subspan(1)) {
            const auto known = std::ranges::find(row->callers, functions[caller].name, &CallerRow::function);
            row =
                known != row->callers.end() ? &*known : &row->callers.emplace_back(rowOf(graph, caller, {}));
            row->calls += calls;
        }
    }
    if (!found.complete)
        root.callers.push_back({.title = "…", .note = "further chains are left out"});
    return root;
}

std::vector<CallerRow> oddFunctionsOf(const CallGraph& graph, const QString& except) {
    std::vector<CallerRow> rows;
    for (int index = 0; const CallGraph::Function& function : graph.functions())
        if (const QStringList warnings = graph.warningsOn(index++);
            !warnings.empty() && function.name != except)
            rows.push_back({.function = function.name,
                            .title = function.title,
                            .note = warnings.join("; "),
                            .warns = true});
    return rows;
}

} // namespace irscope
