#include "core/analysis/CallGraph.h"

#include "core/analysis/metadata/Nodes.h"
#include "core/support/Text.h"

#include <QSet>

namespace irscope {
namespace {

using metadata::Module;
using metadata::Node;
using metadata::Nodes;
using metadata::Operand;

/// The number of chains can be exponential in the number of functions.
constexpr std::size_t kMaxChains = 200;
constexpr int kMaxChainSearchSteps = 20'000;

/// Calls `visit(function's name, its record, the nodes)` for each operand of a list of functions.
void forEachListed(const Module& module, const QString& list, auto visit) {
    if (const Module::Root* root = module.root(list))
        for (const Operand& operand : root->list.operands)
            visit((*root->nodes)[operand].at(0).global().value_or(QString()), (*root->nodes)[operand],
                  *root->nodes);
}

/// Newer releases of IGC keep it in FuncMD.
void forEachRequiredSize(const Module& module, auto visit) {
    forEachListed(module, "IGCMetadata", [&](const QString&, const Node& moduleRecord, const Nodes& nodes) {
        const Node& map = nodes[nodes.find(moduleRecord, "FuncMD")];
        for (std::size_t index = 1; index + 1 < map.operands.size(); index += 2)
            visit(nodes[map.at(index)].at(1).global().value_or(QString()),
                  nodes[nodes.find(nodes[map.at(index + 1)], "requiredSubGroupSize")].at(1));
    });
}

} // namespace

Result<CallGraph> CallGraph::after(const Trace& trace, int step, const Functions& functions) {
    const Timeline& timeline = trace.timeline();
    CallGraph graph;
    std::vector<protocol::Calls> calls;
    std::vector<std::string> addressesTaken;
    for (const int index : timeline.partsAt(step)) {
        const Part& part = timeline.parts()[index];
        protocol::Calls own = TRY(trace.calls(*timeline.versionAt(index, step)));
        if (!part.name.startsWith("llvm.") ||
            part.kind == PartKind::Function) // llvm.used only keeps things alive
            addressesTaken.insert(addressesTaken.end(), own.addressesTaken.begin(), own.addressesTaken.end());
        if (part.kind != PartKind::Function)
            continue;
        graph.indices_.insert(part.name, static_cast<int>(graph.functions_.size()));
        graph.functions_.push_back({.name = part.name,
                                    .title = functions.nameOf(part.name),
                                    .role = functions.roleOf(part.name),
                                    .isDeclaration = own.isDeclaration,
                                    .callsIndirectly = own.callsIndirectly,
                                    .entryEvidence = own.isDeclaration ? "" : toQString(own.convention)});
        calls.push_back(std::move(own));
    }

    for (int caller = 0; caller < std::ssize(calls); ++caller) {
        for (const std::string& name : calls[caller].callees) {
            if (const std::optional<int> callee = graph.find(toQString(name))) {
                graph.functions_[caller].callees.push_back(*callee);
                graph.functions_[*callee].callers.push_back(caller);
            }
        }
    }
    for (const std::string& name : addressesTaken)
        if (const std::optional<int> function = graph.find(toQString(name)))
            graph.functions_[*function].addressTaken = true;

    TRY(graph.findEntries(trace, step));
    graph.findReach();
    return graph;
}

void CallGraph::findReach() {
    for (int index = 0; index < std::ssize(functions_); ++index) {
        Function& function = functions_[index];
        const std::vector<int> reached = reachedFrom(index);
        function.recursive = std::ranges::count(reached, index) > 0;
        if (!function.isEntry())
            continue;
        if (!function.recursive)
            function.entries.push_back(index);
        for (const int callee : reached)
            functions_[callee].entries.push_back(index);
    }
}

int CallGraph::bodyCount() const {
    return static_cast<int>(std::ranges::count(functions_, false, &Function::isDeclaration));
}

/// Each source outranks those before it, and all outrank the calling convention.
Result<> CallGraph::findEntries(const Trace& trace, int step) {
    const Module module = TRY(metadata::moduleAfter(trace, step));
    const auto setEvidence = [this](const QString& name, const QString& evidence) {
        if (const std::optional<int> index = find(name); index && !functions_[*index].isDeclaration)
            functions_[*index].entryEvidence = evidence;
    };
    const auto setSize = [this](const QString& name, const Operand& size) {
        if (const std::optional<int> index = find(name); index && size.integer().value_or(0) > 0)
            functions_[*index].subGroupSize = size.integer();
    };

    for (const auto& [name, header] : module.functions)
        for (const Operand& attachment : header.attachments)
            if (attachment.label == "intel_reqd_sub_group_size")
                setSize(name, (*module.nodes)[attachment].at(0));
    forEachRequiredSize(module, setSize);
    forEachListed(module, "nvvm.annotations", [&](const QString& name, const Node& record, const Nodes&) {
        for (std::size_t index = 1; index < record.operands.size(); index += 2)
            if (record.at(index).plain() == "kernel" && record.at(index + 1).integer() == 1)
                setEvidence(name, "!nvvm.annotations");
    });
    forEachListed(module, "genx.kernels", [&](const QString& name, const Node&, const Nodes&) {
        setEvidence(name, "!genx.kernels");
    });
    forEachListed(module, "igc.functions", [&](const QString& name, const Node& record, const Nodes& nodes) {
        const auto fact = [&](const char* key) { return nodes[nodes.find(nodes[record.at(1)], key)].at(1); };
        setEvidence(name, fact("function_type").integer() == 0 ? "!igc.functions" : "");
        setSize(name, fact("sub_group_size"));
    });
    return {};
}

std::optional<int> CallGraph::find(const QString& name) const {
    const auto found = indices_.constFind(name);
    return found != indices_.cend() ? std::optional(*found) : std::nullopt;
}

/// Itself only if it is recursive.
std::vector<int> CallGraph::reachedFrom(int function) const {
    std::vector<int> reached = functions_[function].callees;
    QSet<int> seen(reached.begin(), reached.end());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const int callee : functions_[reached[next]].callees) {
            if (!seen.contains(callee))
                reached.push_back(callee);
            seen.insert(callee);
        }
    }
    return reached;
}

CallGraph::Chain CallGraph::shortestChain(int function, int entry) const {
    QHash<int, int> callerOf{{entry, entry}};
    std::vector<int> queue{entry};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const int callee : functions_[queue[next]].callees) {
            if (callerOf.contains(callee))
                continue;
            callerOf.insert(callee, queue[next]);
            queue.push_back(callee);
        }
    }
    Chain chain{function};
    while (chain.back() != entry)
        chain.push_back(callerOf.value(chain.back(), entry));
    return chain;
}

CallGraph::Chains CallGraph::chainsOf(int function) const {
    Chains result;
    Chain chain;
    int budget = kMaxChainSearchSteps;
    const auto climb = [&](const auto& self, int current) -> void {
        if (functions_[current].entries.empty() || std::ranges::count(chain, current) > 0)
            return;
        result.complete = result.complete && --budget > 0 && result.chains.size() < kMaxChains;
        if (!result.complete)
            return;
        chain.push_back(current);
        if (functions_[current].isEntry())
            result.chains.push_back(chain);
        for (const int caller : functions_[current].callers)
            self(self, caller);
        chain.pop_back();
    };
    climb(climb, function);
    for (const int entry : functions_[function].entries)
        if (std::ranges::none_of(result.chains,
                                 [entry](const Chain& found) { return found.back() == entry; }))
            result.chains.push_back(shortestChain(function, entry));
    return result;
}

QString CallGraph::Function::describeEntry() const {
    return "entry by " + entryEvidence +
           (subGroupSize ? ", sub-group size " + QString::number(*subGroupSize) : "");
}

QString CallGraph::describe(const Chain& chain) const {
    QStringList names;
    for (const int function : chain)
        names << functions_[function].title;
    return names.join(" ← ") + " (" + functions_[chain.back()].describeEntry() + u')';
}

QStringList CallGraph::subGroupSizesOf(int function) const {
    QStringList sizes;
    for (const int entry : functions_[function].entries)
        if (const std::optional<int> size = functions_[entry].subGroupSize)
            sizes << QString::number(*size);
    sizes.removeDuplicates();
    return sizes;
}

QStringList CallGraph::warningsOn(int function) const {
    const Function& self = functions_[function];
    QStringList warnings;
    // Clang leaves a twin behind when its kernel inlines it, and a library brings more than is used.
    if (self.entries.empty() && !self.isDeclaration && self.role < Functions::Role::Twin)
        warnings << (self.addressTaken ? "no entry reaches it by direct calls" : "no entry reaches it");
    if (const QStringList sizes = subGroupSizesOf(function); sizes.size() > 1 && !self.isDeclaration)
        warnings << "reached with different sub-group sizes: " + sizes.join(" and ");
    if (self.recursive)
        warnings << "recursive";
    if (self.addressTaken)
        warnings << "its address is taken";
    if (self.callsIndirectly)
        warnings << "makes indirect calls";
    return warnings;
}

QStringList CallGraph::remarksOn(int function) const {
    const QStringList sizes = subGroupSizesOf(function);
    const bool inherits = sizes.size() == 1 && !functions_[function].isEntry();
    return (inherits ? QStringList{"inherits sub-group size " + sizes.front()} : QStringList()) +
           warningsOn(function);
}

} // namespace irscope
