// The built-in passes. Each has a folder, and returns whether it may have changed anything.
#pragma once

#include "passes/Context.h"

namespace irscope::passes {

/// Registers each defined function that IGC's metadata does not know as a user function.
bool processBuiltinMetadata(llvm::Module& module, Context& context);

/// Writes the metadata that the passes have kept in memory into the module.
bool serializeMetadata(llvm::Module& module, Context& context);

/// Records the hidden kernel arguments that answer queries about images and samplers.
bool analyzeImageFunctions(llvm::Module& module, Context& context);

/// Rewrites the operations that the GPU's back end cannot take.
bool legalize(llvm::Function& function, Context& context);

/// Turns private globals into locals and parameters, and pointer parameters into values.
bool applyCmAbi(llvm::Module& module, Context& context);

/// Replaces each matrix, which a sub-group holds together, with the slice that one work-item holds.
bool resolveJointMatrices(llvm::Module& module, Context& context);

} // namespace irscope::passes
