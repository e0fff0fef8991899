// Decides on the target and the engine: from the options where they are given, else from the input.
#pragma once

#include "core/engines/Engine.h"

#include <stop_token>

namespace irscope {

/// Of LLVM IR or MIR. It may start a worker, to look into bitcode.
Result<IrFacts> factsOf(const Input& input, const Limits& limits);

/// It ignores any RUN lines. It may start a worker, to look into bitcode.
Result<Job> planJob(Input input, JobOptions options, const std::stop_token& stop = {},
                    const ActivityReporter& report = {});

} // namespace irscope
