// Breaks a line of code into pieces that fit a number of columns.
#pragma once

#include "core/support/Edits.h"

namespace irscope {

/// All pieces but the first are indented by this many spaces.
inline constexpr int kWrapIndent = 6;

/// There is at least one piece, and together they are the whole line. A piece ends after a comma or a space
/// where it can, and never inside a character.
std::vector<Span> wrap(std::string_view line, int columns);

} // namespace irscope
