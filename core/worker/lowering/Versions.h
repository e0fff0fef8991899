// Reads the versions of a kernel that a request holds, and hands them to the interpreter.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker::lowering {

/// Answers `Task::Execute` and `Task::Validate`.
[[noreturn]] void runKernel(Channel& channel);

} // namespace irscope::worker::lowering
