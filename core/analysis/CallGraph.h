// Who calls whom after a step, which functions are entry points, and which entries reach each function.
#pragma once

#include "core/analysis/Functions.h"

namespace irscope {

class CallGraph {
public:
    struct Function {
        QString name;
        QString title; ///< demangled and short
        Functions::Role role = Functions::Role::Helper;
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

        /// "entry by !igc.functions, sub-group size 16"
        QString describeEntry() const;
    };

    /// From a function up to an entry.
    using Chain = std::vector<int>;

    struct Chains {
        std::vector<Chain> chains;
        bool complete = true; ///< if not, there is at least one for each entry
    };

    /// Empty for step -1. Without the run's `functions`, titles and roles follow from each name alone.
    static Result<CallGraph> after(const Trace& trace, int step, const Functions& functions = {});

    /// Merges each of clang's twins into its kernel, and makes a declaration of each library function apart
    /// from `kept` and its callers. A call that a library makes back into the user's code stays, as a call by
    /// the user's.
    CallGraph folded(const QString& kept = {}) const;

    const std::vector<Function>& functions() const { return functions_; }
    int bodyCount() const;
    std::optional<int> find(const QString& name) const;

    Chains chainsOf(int function) const;

    /// "dot ← helper ← blur (entry by !igc.functions, sub-group size 16)"
    QString describe(const Chain& chain) const;

    /// The sub-group size that it inherits, and all that is odd about it, a phrase each.
    QStringList remarksOn(int function) const;
    QStringList warningsOn(int function) const;

private:
    Result<> findEntries(const Trace& trace, int step);
    void findReach();
    std::vector<bool> hiddenByFolding(const QString& kept) const;
    std::vector<int> calleesPast(int function, const std::vector<bool>& hidden) const;
    std::vector<int> reachedFrom(int function) const;
    Chain shortestChain(int function, int entry) const;
    QStringList subGroupSizesOf(int function) const;

    std::vector<Function> functions_;
    QHash<QString, int> indices_;
};

} // namespace irscope
