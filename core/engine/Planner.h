// Decides engine, LLVM version and target: from the options where they are given, else from the input.
#pragma once

#include "core/input/Job.h"

namespace irscope {

/// May start a worker, to look into bitcode.
Result<Job> planJob(Input input, JobOptions options);

/// The input that a trace has stored, if a compiler can be run on it.
Result<Input> inputToRerun(const Job& job);

} // namespace irscope
