// All the facts that a replay can fetch.
#pragma once

#include "core/replay/AssemblyLinks.h"
#include "core/replay/ExactModule.h"
#include "core/replay/FinalizerSteps.h"
#include "core/replay/Sass.h"
#include "core/replay/TrueMetadata.h"

namespace irscope {

/// Fetches all that the panes need, so that the trace can be read where there is no compiler.
Result<> completeTrace(const Trace& trace, const ReplayOptions& options = {});

} // namespace irscope
