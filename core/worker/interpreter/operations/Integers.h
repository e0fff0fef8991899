// Integer arithmetic that cannot overflow, for the formulas that must know whether a narrower one would.
#pragma once

#include "core/worker/interpreter/operations/Elementwise.h"

#include <algorithm>
#include <cmath>

namespace irscope::worker::interpreter {

using Int128 = __int128;
using UInt128 = unsigned __int128;

constexpr bool overflowsSigned(Int128 number, unsigned width) {
    return number != signExtended(static_cast<Bits>(number), width);
}

/// The nearest number that the type has.
inline Int128 saturated(Int128 number, Scalar type, bool isSigned) {
    return isSigned ? std::clamp(number, -Int128{type.signBit()}, Int128{type.signBit() - 1})
                    : std::clamp(number, Int128{0}, Int128{type.mask()});
}

/// Without the fraction. NaN gives 0, and what no 64 bits hold gives a number that they do not hold either.
inline Int128 truncated(double number) {
    return std::isnan(number) ? 0 : static_cast<Int128>(std::clamp(number, -0x1p65, 0x1p65));
}

} // namespace irscope::worker::interpreter
