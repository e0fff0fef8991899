// The private globals that each function needs, and where a function keeps its copies of them.
#pragma once

#include "passes/Building.h"
#include "passes/Context.h"

#include <llvm/ADT/SetVector.h>

namespace irscope::passes::cmabi {

using GlobalSet = llvm::SmallSetVector<llvm::GlobalVariable*, 4>;

/// Not a kernel by its convention, and callable from elsewhere or through a pointer.
bool hasFixedSignature(const llvm::Function& function);

/// Whether every use is a plain call that can be rewritten.
bool isOnlyCalled(const llvm::Function& function);

bool isLocalizable(const llvm::GlobalVariable& global);

/// The defined functions, each after those that it calls, as far as recursion allows.
std::vector<llvm::Function*> calleesFirst(llvm::Module& module);

class Globals {
public:
    /// Looks at the functions as they are now, before any is rewritten.
    explicit Globals(llvm::ArrayRef<llvm::Function*> functions);

    /// Its own in module order, then those of its callees.
    const GlobalSet& neededBy(const llvm::Function& function) { return needed_[&function]; }

    /// Makes the function use `storage` for the global, now and in calls that are rewritten later.
    void localize(llvm::Function& function, llvm::GlobalVariable& global, llvm::Value& storage);

    /// The global itself, until the function has been localized.
    llvm::Value* storageIn(const llvm::Function& function, llvm::GlobalVariable& global) const;

private:
    llvm::DenseMap<const llvm::Function*, GlobalSet> needed_;
    llvm::DenseMap<std::pair<const llvm::Function*, const llvm::GlobalVariable*>, llvm::Value*> storage_;
};

/// Describes the local copy to the debugger, if the global and the function are described.
void declareCopy(const llvm::GlobalVariable& global, llvm::AllocaInst& copy, llvm::Instruction& before);

} // namespace irscope::passes::cmabi
