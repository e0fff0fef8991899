// Leaves a backtrace in the scratch folder when the compiler crashes, calls exit() or is told to abort.
#pragma once

#include <string>

namespace irscope::worker {

void prepareBacktrace(const std::string& scratchFolder);

} // namespace irscope::worker
