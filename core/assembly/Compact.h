// A listing made to fit a narrow pane: only instructions and labels, with the padding taken out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct ListingView {
    std::string text;
    std::vector<int> origins; ///< for each line, its line in the listing
};

ListingView compactView(std::string_view listing);
ListingView fullView(std::string_view listing);

} // namespace irscope
