// What has to follow when a variable that holds matrices grows to hold their slices.
#pragma once

#include "passes/joint-matrix/Matrix.h"

namespace irscope::passes::matrices {

/// Offsets in bytes, and the sizes in lifetime markers, were worked out for matrices as small as pointers.
void correctByteOffsets(llvm::Function& function, llvm::function_ref<llvm::Type*(llvm::Type*)> lower,
                        Context& context);

/// The source's type no longer fits the memory, so the debugger is given a pointer to it.
void redescribe(llvm::AllocaInst& old, llvm::AllocaInst& lowered);

} // namespace irscope::passes::matrices
