// The calls of `opt` and `llc` that do what a job of an LLVM engine does.
#pragma once

#include "core/engines/ToolCall.h"
#include "core/job/Job.h"

namespace irscope {

std::vector<ToolCall> callsOfLlvm(const Job& job, int llvm);

/// For a build, whose source has its headers written out.
ToolCall callOfClang(const Job& job);

/// The user's options for LLVM, after those that clang implies.
QStringList optionsOfLlvm(const Job& job);

/// What tells `opt` about the device and its features.
QStringList deviceOptionsOfOptimizer(const Job& job);

} // namespace irscope
