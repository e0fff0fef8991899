// What each source line costs in a kernel's assembly.
#pragma once

#include "core/source/SourceMap.h"

namespace irscope {

/// A line that calls a function pays for all that was inlined there, and so do the lines of that function.
struct LineCost {
    int instructions = 0;
    int spills = 0; ///< spill code has no line of its own, so it counts for that of the code around it
    int peak = 0;   ///< the most vector registers that are live at one of its instructions
};

/// By file and line.
using LineCosts = std::map<std::pair<QString, int>, LineCost>;

/// `listing` is one of `listingsByKernel`. Needs the fact `AssemblyLinks`.
Result<LineCosts> lineCostsOf(const SourceMap& map, const Artifact& listing);

} // namespace irscope
