// The register operands of Intel's Xe ISA, each with the bytes that its region covers.
#pragma once

#include "core/assembly/Registers.h"

namespace irscope {

/// `registerBytes` is the size of a general register.
std::vector<RegisterOperand> xeRegistersIn(std::string_view line, int registerBytes);

} // namespace irscope
