// Loads, stores and atomics of one lane, for the built-ins that have one among their parts.
#pragma once

#include "core/worker/interpreter/operations/Elementwise.h"

#include <span>

namespace irscope::worker::interpreter {

/// Nothing after a fault.
inline std::optional<Bits> addressIn(Wave& wave, const Operand& pointer, int lane) {
    return wave.decisive(wave.in(pointer)[lane], lane, "an address");
}

/// Each is false after a fault.
bool loadValues(Wave& wave, int lane, const Operand& pointer, Bits address, Scalar type,
                std::span<Value> values);
bool storeValues(Wave& wave, int lane, const Operand& pointer, Bits address, Scalar type,
                 std::span<const Value> values);

/// These take the values from an operand, and give them to one.
void loadOperand(Wave& wave, int lane, const Operand& pointer, Bits address, const Operand& result);
void storeOperand(Wave& wave, int lane, const Operand& pointer, Bits address, const Operand& value);

/// An `atomicrmw` whose operation is the formula of `step`. The operands are the pointer and, unless the
/// immediate stands for it, the value.
Operation atomically(const Operation& step);

} // namespace irscope::worker::interpreter
