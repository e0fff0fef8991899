// What `Task::Analyze` reports, as far as that is the same for every compiler.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

/// The function that the request names; null while it has no body.
llvm::Function* functionToAnalyze(Recorder& recorder);

/// `isDivergent` is asked about each argument, each instruction with a result, and each branch with a choice.
protocol::FunctionFacts factsOf(llvm::Function& function,
                                llvm::function_ref<bool(const llvm::Value&)> isDivergent);

} // namespace irscope::worker
