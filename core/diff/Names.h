// The names in a line of IR or machine code: which one is where, where it is used, and where it is defined.
#pragma once

#include "core/diff/Diff.h"

#include <QString>

namespace irscope {

/// The value, block, global, node, group or register at a byte of the line, spelt as its uses spell it.
/// Empty if there is none.
std::string nameAt(std::string_view line, const Dialect& dialect, std::size_t column);

std::vector<Span> occurrencesOf(std::string_view name, std::string_view line, const Dialect& dialect);

/// The line; `kNone` if the excerpt does not define it.
int definitionOf(std::string_view name, const Excerpt& excerpt);

/// What the other side calls the value at this byte of a row, whose number may differ. Empty if unknown.
std::string counterpartOf(const Diff& diff, int row, Side side, std::size_t column);

} // namespace irscope
