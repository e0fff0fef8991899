// Includes the common facts, and fetches those that a saved trace should hold.
#pragma once

#include "core/replay/AssemblyLinks.h"
#include "core/replay/ExactModule.h"
#include "core/replay/FinalizerSteps.h"
#include "core/replay/Sass.h"
#include "core/replay/TrueMetadata.h"

namespace irscope {

/// Fetches the assembly's links, the SASS, and IGC's metadata around each module pass, for readers who have
/// no compiler.
Result<> completeTrace(const Trace& trace, const ReplayOptions& options = {});

} // namespace irscope
