// The final IR that some lines of a kernel's assembly were made from, and how sure that is.
#pragma once

#include "core/assembly/Links.h"

namespace irscope {

struct Origins {
    std::vector<int> irLines; ///< the likeliest first; empty if nothing is known
    bool inferred = false;
    bool isNearby = false; ///< the lines have no origin of their own, and these are those of their neighbours
};

/// Spill code is made by the register allocator and often has no origin. With `looksNearby`, the origins of
/// the instructions around the lines follow their own.
Origins originsOf(const Links& links, Links::Level level, const std::vector<int>& lines, bool looksNearby);

} // namespace irscope
