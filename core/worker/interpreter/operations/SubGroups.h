// What the vendors' operations across the lanes of a wave are made of.
#pragma once

#include "core/worker/interpreter/operations/Elementwise.h"

namespace irscope::worker::interpreter {

/// Gives each active lane the value of the lane that `sourceOf` names for it. An inactive one's is undef.
void shuffle(Wave& wave, const Operand& result, const Operand& value,
             const std::function<Bits(int)>& sourceOf);

/// The active lanes in which the operand is not 0. `doubt` gets what is undefined in any of them.
Lanes ballotOf(Wave& wave, const Operand& predicate, Value& doubt);

/// Gives all active lanes the same value.
void broadcast(Wave& wave, const Operand& result, Value value);

enum class Scan : std::uint8_t { Reduce, Inclusive, Exclusive };

/// Folds a value over the active lanes with the operation of that name, such as "add" or "llvm.smin".
void scanLanes(Wave& wave, const Operand& result, const Operand& value, const std::string& step, Scan scan);

} // namespace irscope::worker::interpreter
