// What a function's parameters are, and what its attributes and metadata demand of a launch.
#pragma once

#include "core/worker/lowering/Types.h"

namespace irscope::worker::lowering {

/// Fills in all but the blocks and the registers.
void describeSignature(const llvm::Function& source, Function& function);

} // namespace irscope::worker::lowering
