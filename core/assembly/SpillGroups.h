// The spills and reloads of a listing, gathered where they stand close together.
#pragma once

#include <string_view>
#include <vector>

namespace irscope {

/// The lines of each group, ascending. A label, or more than a few other instructions, ends a group.
std::vector<std::vector<int>> spillGroupsOf(std::string_view listing);

} // namespace irscope
