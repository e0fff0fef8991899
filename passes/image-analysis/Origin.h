// Follows the handle of an image or a sampler backwards, to where it came from.
#pragma once

#include "passes/metadata/ModuleMetadata.h"

namespace irscope::passes::images {

/// An argument of `function`, an integer constant, or null if it cannot be told.
const llvm::Value* originOf(const llvm::Value* handle, const llvm::Function& function,
                            const ModuleMetadata& metadata);

} // namespace irscope::passes::images
