// The registers in a line of LLVM's machine code.
#pragma once

#include "core/ir/Dialect.h"

namespace irscope {

/// Those of AMDGPU and NVPTX whose pressure counts, in units of 32 bits. Reads that are `undef` are left out.
std::vector<RegisterOperand> registersInMir(std::string_view line);

} // namespace irscope
