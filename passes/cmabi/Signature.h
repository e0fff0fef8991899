// How a subroutine will take its parameters and globals, and hand them back.
#pragma once

#include "passes/cmabi/Globals.h"

namespace irscope::passes::cmabi {

struct Parameter {
    llvm::Type* pointee = nullptr; ///< null for one that stays as it is
    bool taken = true;
    bool returned = false;

    bool isConverted() const { return pointee != nullptr; }
};

/// Decides by how the function uses the parameter.
Parameter classify(const llvm::Argument& parameter, const Settings& settings);

inline bool isPassedByPointer(const llvm::GlobalVariable& global) {
    return global.getValueType()->isAggregateType();
}

inline bool isReturned(const llvm::GlobalVariable& global) {
    return !isPassedByPointer(global) && !global.isConstant();
}

} // namespace irscope::passes::cmabi
