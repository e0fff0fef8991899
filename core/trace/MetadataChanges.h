// Finds the steps that changed nothing but the metadata that IGC keeps in memory, from what replays have
// fetched.
#pragma once

#include "core/trace/Trace.h"

#include <map>

namespace irscope {

/// For a step whose true metadata is known on both sides: whether it differs.
using MetadataVerdicts = std::map<int, bool>;

/// Adds the steps that left the module's text alone, and that `verdicts` does not have yet.
Result<> judgeTrueMetadata(const Trace& trace, MetadataVerdicts& verdicts);

} // namespace irscope
