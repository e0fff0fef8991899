// Which instructions of a listing store or reload spilled values.
#pragma once

#include <string_view>
#include <vector>

namespace irscope {

/// For each line, whether the compiler's comments say that it does. They say the same of the saves and
/// restores of callee-saved registers and of frame pointers, which are no spills and do not count.
std::vector<bool> spillLinesOf(std::string_view listing);

} // namespace irscope
