#include "core/analysis/Functions.h"

#include "core/analysis/CallGraph.h"
#include "core/engines/Registry.h"
#include "core/ir/names/Generated.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QSet>

#include <ranges>

namespace irscope {
namespace {

using Role = Functions::Role;

Role roleByName(const QString& symbol) {
    return !kernelOfTwin(symbol).isEmpty() ? Role::Twin
           : isLibraryName(symbol)         ? Role::Library
                                           : Role::Helper;
}

/// Some modules mark their kernels in metadata, and not by a calling convention.
QStringList kernelsByMetadata(const Trace& trace, int step) {
    QStringList kernels;
    if (const Result<CallGraph> graph = CallGraph::after(trace, step))
        for (const CallGraph::Function& function : graph->functions())
            if (function.isEntry())
                kernels << function.name;
    return kernels;
}

} // namespace

Functions::Functions(const Trace& trace) : names_(shortNamesOf(trace.timeline())) {
    const Timeline& timeline = trace.timeline();
    const auto hasBody = [&](int change) { return timeline.change(change).layout != 0; };
    for (const Part& part : timeline.parts()) {
        auto bodies = part.changes | std::views::filter(hasBody);
        // A file of machine code may have no IR.
        const bool isIr = part.kind == PartKind::Function;
        if (!part.isCode() || bodies.empty() || (!isIr && roles_.contains(part.name)))
            continue;
        if (!roles_.contains(part.name))
            all_ << part.name;
        // A log prints declarations and bodies as they come, so there a late body was not linked in.
        const bool wasLinkedIn =
            bodies.front() != part.changes.front() && !capabilitiesOf(trace.job()).imports;
        Role& role = roles_[part.name] = wasLinkedIn ? Role::Library : roleByName(part.name);
        // Inlining only joins calls that were there at first, so the first and last versions tell all.
        for (const int change : {bodies.front(), bodies.back()}) {
            const protocol::Calls calls = trace.calls(timeline.change(change)).value_or(protocol::Calls());
            role = calls.convention.empty() ? role : Role::Kernel;
            for (const std::vector<std::string>* used : {&calls.callees, &calls.addressesTaken})
                for (const std::string& callee : *used)
                    if (QStringList& callers = callers_[toQString(callee)];
                        callers.empty() || callers.back() != part.name)
                        callers << part.name;
        }
    }
    if (!all_.empty() && std::ranges::count(std::as_const(roles_), Role::Kernel) == 0)
        for (const QString& kernel : kernelsByMetadata(trace, timeline.lastRecordedStep()))
            roles_[kernel] = Role::Kernel;
    findLibraryHelpers();
    all_ = sorted(all_);
}

/// Templates of the standard library call the user's own code back, so they are no evidence.
void Functions::findLibraryHelpers() {
    const auto isOfLibrary = [this](const QString& caller) {
        return roleOf(caller) == Role::Library && !caller.startsWith("_ZN") && !caller.startsWith("_ZS");
    };
    for (bool found = true; std::exchange(found, false);) {
        for (const QString& symbol : std::as_const(all_)) {
            const QStringList callers = callers_.value(symbol);
            if (roleOf(symbol) == Role::Helper && !callers.empty() &&
                std::ranges::all_of(callers, isOfLibrary)) {
                roles_[symbol] = Role::Library;
                found = true;
            }
        }
    }
}

QStringList Functions::kernels() const {
    QStringList kernels = all_;
    kernels.removeIf([this](const QString& symbol) {
        return roleOf(symbol) != Role::Kernel || symbol == "Intel_Symbol_Table_Void_Program";
    });
    return kernels;
}

QStringList Functions::sorted(QStringList symbols) const {
    // NOLINTNEXTLINE(modernize-use-ranges): not for Qt's iterators
    std::stable_sort(symbols.begin(), symbols.end(), [this](const QString& left, const QString& right) {
        return roleOf(left) < roleOf(right);
    });
    return symbols;
}

Role Functions::roleOf(const QString& symbol) const {
    const auto known = roles_.constFind(symbol);
    return known != roles_.cend() ? *known : roleByName(symbol);
}

QStringList Functions::kernelsHolding(const QString& symbol) const {
    if (roleOf(symbol) == Role::Kernel)
        return {symbol};
    QStringList reached{symbol};
    QSet<QString> seen{symbol};
    for (qsizetype next = 0; next < reached.size(); ++next) {
        for (const QString& caller : callers_.value(reached[next])) {
            if (!seen.contains(caller))
                reached << caller;
            seen << caller;
        }
    }
    // The nearest come first, so a twin's own kernel comes before another kernel that calls it too.
    reached.removeIf([this](const QString& each) { return roleOf(each) != Role::Kernel; });
    if (const qsizetype own = reached.indexOf(kernelOfTwin(symbol)); own > 0)
        reached.move(own, 0);
    return reached;
}

Result<QString> findFunctionOrKernel(const Trace& trace, const QString& name) {
    if (!name.isEmpty())
        return findFunction(trace.timeline(), name);
    const Functions functions(trace);
    if (functions.all().empty())
        return fail("this run has no function");
    return functions.all().front();
}

} // namespace irscope
