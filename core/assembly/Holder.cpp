#include "core/assembly/Holder.h"

#include "core/analysis/CallGraph.h"

#include <QSet>

namespace irscope {

Holder holderOf(const QString& function, const QStringList& listings, const QSet<QString>& called,
                const Functions& functions, const QString& shown) {
    QStringList kernels = functions.kernelsHolding(function);
    kernels.removeIf([&](const QString& kernel) { return !listings.contains(kernel); });
    const bool isTwin = functions.roleOf(function) == Functions::Role::Twin;
    // A function that is visible outside its module keeps a copy even after all its calls were inlined.
    if (listings.contains(function) &&
        (kernels.empty() || kernels.front() == function || called.contains(function)))
        return {.listing = function};
    const QString name = functions.nameOf(function);
    if (const QString stage = function.section(".simd", 0, 0);
        kernels.empty() && stage != function && listings.contains(stage))
        return {.listing = stage, .reason = "The driver compiled " + name + " too, but kept another width."};
    if (kernels.empty())
        return {.reason = name + " has no code in the assembly: no kernel calls it."};
    const QString kernel = kernels.contains(shown) && !isTwin ? shown : kernels.front();
    const QString others =
        kernels.size() > 1 && !isTwin ? QString(" and %1 more").arg(kernels.size() - 1) : "";
    return {.listing = kernel,
            .reason = called.contains(function)
                          ? name + " is a subroutine of " + functions.nameOf(kernel) + others + u'.'
                      : isTwin ? "The kernel's twin was inlined into " + functions.nameOf(kernel) + u'.'
                               : name + " was inlined into " + functions.nameOf(kernel) + others + u'.'};
}

Result<QSet<QString>> finallyCalledFunctions(const Trace& trace) {
    const CallGraph graph = TRY(CallGraph::after(trace, trace.timeline().lastRecordedStep()));
    QSet<QString> called;
    for (const CallGraph::Function& function : graph.functions())
        if (!function.isDeclaration && (!function.entries.empty() || function.addressTaken))
            called << function.name;
    return called;
}

} // namespace irscope
