// The steps of the pass, in the order in which a function goes through them.
#pragma once

#include "passes/cmabi/Globals.h"

namespace irscope::passes::cmabi {

/// Reports calls whose by-reference operands name the same lanes.
void diagnoseOverlaps(llvm::Function& function, Context& context);

/// A global inside a constant cannot be replaced by a local, so constant expressions become instructions.
void expandConstantExpressions(llvm::Function& function, Context& context);

/// For kernels, and for functions whose signature is fixed.
void makeLocalCopies(llvm::Function& function, Globals& globals, Context& context);

/// Each returns the function that now stands for the given one, which is then left empty and unused.
llvm::Function& widenBooleanParameters(llvm::Function& kernel, Context& context);
llvm::Function& rewriteSubroutine(llvm::Function& subroutine, Globals& globals, Context& context);

void markSimdControlFlow(llvm::Function& function, Context& context);
void copyWrittenByValueParameters(llvm::Function& function, Context& context);

} // namespace irscope::passes::cmabi
