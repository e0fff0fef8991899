// Who calls whom after a step, which functions are entry points, and which entries reach each function.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

class CallGraph {
public:
    struct Function {
        QString name;
        bool isDeclaration = false;
        bool callsIndirectly = false;
        bool addressTaken = false;
        bool recursive = false;
        QString entryEvidence; ///< what makes it an entry, such as "!igc.functions"; empty if it is none
        std::optional<int> subGroupSize;
        std::vector<int> callees;
        std::vector<int> callers;
        std::vector<int> entries; ///< those that reach it by direct calls, itself included

        bool isEntry() const { return !entryEvidence.isEmpty(); }
    };

    /// From a function up to an entry.
    using Chain = std::vector<int>;

    struct Chains {
        std::vector<Chain> chains;
        bool complete = true; ///< if not, there is at least one for each entry
    };

    /// Empty for step -1.
    static Result<CallGraph> after(const Trace& trace, int step);

    const std::vector<Function>& functions() const { return functions_; }
    std::optional<int> find(const QString& name) const;

    Chains chainsOf(int function) const;

    /// "dot ← helper ← blur (entry by !igc.functions, sub-group size 16)"
    QString describe(const Chain& chain) const;

    /// The sub-group size that it inherits, and all that is odd about it, a phrase each.
    QStringList remarksOn(int function) const;
    QStringList warningsOn(int function) const;

private:
    Result<> findEntries(const Trace& trace, int step);
    std::vector<int> reachedFrom(int function) const;
    Chain shortestChain(int function, int entry) const;
    QStringList subGroupSizesOf(int function) const;

    std::vector<Function> functions_;
    QHash<QString, int> indices_;
};

} // namespace irscope
