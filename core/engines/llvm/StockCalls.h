// The calls of `opt` and `llc` that do what a job of an LLVM engine does.
#pragma once

#include "core/engines/ToolCall.h"
#include "core/job/Job.h"

namespace irscope {

std::vector<ToolCall> callsOfLlvm(const Job& job, int llvm);

/// What tells `opt` about the device and its features.
QStringList deviceOptionsOfOptimizer(const Job& job);

} // namespace irscope
