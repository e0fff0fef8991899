// What one step runs on.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class MachineFunction;
}

namespace irscope::worker {

/// With no functions, the whole module.
struct Unit {
    llvm::SmallVector<llvm::WeakVH, 1> functions; ///< the pass may delete them
    std::string loop;
    const llvm::MachineFunction* machineCode = nullptr;

    static Unit of(const llvm::Function& function) {
        Unit unit;
        unit.add(function);
        return unit;
    }

    static Unit of(const llvm::Loop& loop) {
        Unit unit = of(*loop.getHeader()->getParent());
        unit.loop = loop.getHeader()->hasName() ? '%' + loop.getHeader()->getName().str()
                                                : "at depth " + std::to_string(loop.getLoopDepth());
        return unit;
    }

    void add(const llvm::Function& function) {
        functions.emplace_back(const_cast<llvm::Function*>(&function));
    }

    llvm::SmallVector<const llvm::Function*> survivors() const {
        llvm::SmallVector<const llvm::Function*> result;
        for (const llvm::Value* value : functions)
            if (value != nullptr && llvm::cast<llvm::Function>(value)->getParent() != nullptr)
                result.push_back(llvm::cast<llvm::Function>(value));
        return result;
    }
};

} // namespace irscope::worker
