// Arithmetic on integers of more than 64 bits, for which LLVM's own `APInt` is at hand here.
#pragma once

#include "core/worker/lowering/Types.h"

namespace irscope::worker::lowering {

/// Nothing for an instruction that is not supported at that width.
std::optional<Operation> wideOperationOf(const llvm::Instruction& instruction);

} // namespace irscope::worker::lowering
