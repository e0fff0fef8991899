// Appends to each side of a diff the definitions of the `!N` and `#N` in it.
#pragma once

#include "core/diff/Excerpt.h"
#include "core/trace/Trace.h"

#include <array>

namespace irscope {

enum class Order : std::uint8_t { ByNumber, AsReached };

/// What only a deleted or a new instruction refers to is left out, so that such an instruction is one line
/// of the diff. Without a definition a reference is compared by its number, which lasts for the whole run.
void addFootnotes(std::array<Excerpt, 2>& sides, const std::array<DefinitionLookup, 2>& definitions,
                  Order order);

} // namespace irscope
