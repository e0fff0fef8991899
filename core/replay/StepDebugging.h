// Brings a replay to a step, and holds it there for a debugger.
#pragma once

#include "core/replay/Replay.h"

namespace irscope {

/// Replays up to just before the step, where the worker waits for a debugger, and then runs only that step.
/// `onWaiting` gets the debugger's command line, and may run it.
Result<> debugStep(const Trace& trace, int step, const ReplayOptions& options,
                   const std::function<void(const QStringList&)>& onWaiting);

} // namespace irscope
