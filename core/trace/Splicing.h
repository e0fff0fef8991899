// Puts a module together from a trace's parts. Only an import needs that: a recording's modules come from
// replays.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

/// In the header of MLIR, a line of this and a name stands for that function.
inline constexpr std::string_view kFunctionPlaceholder = "// @";

/// Its warning says what the dumps did not tell.
Result<Artifact> spliceModule(const Trace& trace, int step);

} // namespace irscope
