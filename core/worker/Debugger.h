// Holds a worker until a debugger has attached to it.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker {

/// Returns when the debugger lets the worker continue.
void awaitDebugger(Channel& channel);

} // namespace irscope::worker
