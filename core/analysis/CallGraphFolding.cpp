// The members of `CallGraph` that fold clang's twins and library helpers away.
#include "core/analysis/CallGraph.h"
#include "core/ir/names/Generated.h"

#include <QSet>

namespace irscope {

std::vector<bool> CallGraph::hiddenByFolding(const QString& kept) const {
    std::vector<bool> hidden;
    hidden.reserve(functions_.size());
    for (const Function& function : functions_)
        hidden.push_back(function.role == Functions::Role::Library && !function.isEntry());
    std::vector<int> shown;
    if (const std::optional<int> start = find(kept))
        shown.push_back(*start);
    for (std::size_t next = 0; next < shown.size(); ++next) {
        if (!hidden[shown[next]])
            continue;
        hidden[shown[next]] = false;
        const std::vector<int>& callers = functions_[shown[next]].callers;
        shown.insert(shown.end(), callers.begin(), callers.end());
    }
    return hidden;
}

/// Its own callees, and the functions that it reaches through hidden ones only.
std::vector<int> CallGraph::calleesPast(int function, const std::vector<bool>& hidden) const {
    std::vector<int> callees = functions_[function].callees;
    std::vector<int> reached = callees;
    QSet<int> seen(reached.begin(), reached.end());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        if (!hidden[reached[next]])
            continue;
        for (const int callee : functions_[reached[next]].callees) {
            if (seen.contains(callee))
                continue;
            seen << callee;
            reached.push_back(callee);
            if (!hidden[callee] && !functions_[callee].isDeclaration)
                callees.push_back(callee);
        }
    }
    return callees;
}

CallGraph CallGraph::folded(const QString& kept) const {
    const std::vector<bool> hidden = hiddenByFolding(kept);
    CallGraph graph;
    const auto indexInFolded = [&](int original) {
        const Function& own = functions_[original];
        const Function& function = own.role == Functions::Role::Twin
                                       ? functions_[find(kernelOfTwin(own.name)).value_or(original)]
                                       : own;
        if (const std::optional<int> known = graph.find(function.name))
            return *known;
        graph.indices_.insert(function.name, static_cast<int>(graph.functions_.size()));
        Function& copy = graph.functions_.emplace_back(function);
        copy.callees = copy.callers = copy.entries = {};
        if (hidden[original]) {
            copy.isDeclaration = true;
            copy.callsIndirectly = copy.addressTaken = false;
        }
        return static_cast<int>(graph.functions_.size()) - 1;
    };

    for (int index = 0; index < std::ssize(functions_); ++index)
        if (!hidden[index])
            indexInFolded(index);
    for (int index = 0; index < std::ssize(functions_); ++index) {
        if (hidden[index])
            continue;
        const int caller = indexInFolded(index);
        graph.functions_[caller].callsIndirectly |= functions_[index].callsIndirectly;
        for (const int original : calleesPast(index, hidden)) {
            const int callee = indexInFolded(original);
            const bool isCallOfOwnTwin = callee == caller && original != index;
            if (isCallOfOwnTwin || std::ranges::count(graph.functions_[caller].callees, callee) > 0)
                continue;
            graph.functions_[caller].callees.push_back(callee);
            graph.functions_[callee].callers.push_back(caller);
        }
    }
    graph.findReach();
    return graph;
}

} // namespace irscope
