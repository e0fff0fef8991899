// Finds the instructions of a listing that read or write a register.
#pragma once

#include "core/ir/Dialect.h"

#include <stop_token>

namespace irscope {

/// All operands of the listing that overlap `wanted`, as `v[4:7]` overlaps `v5`.
std::vector<RegisterOperand> accessesTo(const RegisterOperand& wanted, std::string_view listing,
                                        const Dialect& dialect, const std::stop_token& stop = {});

} // namespace irscope
