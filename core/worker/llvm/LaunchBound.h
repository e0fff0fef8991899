// The built-in step of --launch-bound.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

/// Does what `__launch_bounds__` would on each kernel, but for those that require a size of work-group.
void boundLaunches(llvm::Module& module, Recorder& recorder);

} // namespace irscope::worker
