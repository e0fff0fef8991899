// `!igc.functions`, read and written in place: `!{function, !{!{!"key", operands...}, ...}}` for each
// function.
#pragma once

#include <llvm/IR/Module.h>

namespace irscope::passes {

class FunctionList {
public:
    explicit FunctionList(llvm::Module& module) : module_(module) {}

    bool contains(const llvm::Function& function) const { return indexOf(function).has_value(); }

    /// With an empty list of facts.
    void add(llvm::Function& function);

    /// Also creates the named node if there is none.
    void dropDeletedFunctions();

    /// The node that starts with this key, if the function is listed and has one.
    const llvm::MDNode* fact(const llvm::Function& function, llvm::StringRef key) const;
    std::optional<long long> integer(const llvm::Function& function, llvm::StringRef key) const;

    /// Replaces or appends the fact. Does nothing for a function that is not listed.
    void set(const llvm::Function& function, llvm::StringRef key, llvm::ArrayRef<llvm::Metadata*> operands);

private:
    std::optional<unsigned> indexOf(const llvm::Function& function) const;

    llvm::Module& module_;
    /// Any pass may replace or delete a function, so an index from here is checked before it is used.
    mutable llvm::DenseMap<const llvm::Function*, unsigned> lastSeenAt_;
};

/// Whether it is worth searching metadata for the function, or for a cast of it.
bool mayBeListed(const llvm::Function& function);

/// The string that a node starts with, if any.
llvm::StringRef keyOf(const llvm::Metadata* node);

std::optional<long long> integerAt(const llvm::MDNode& node, unsigned operand);

} // namespace irscope::passes
