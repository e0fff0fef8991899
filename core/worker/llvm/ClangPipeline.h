// Builds the optimiser's pipeline as clang does.
#pragma once

#include "core/protocol/Request.h"

#include <llvm/Passes/PassBuilder.h>

namespace irscope::worker {

/// Without a pipeline of clang's, these are LLVM's defaults.
llvm::PipelineTuningOptions tuningOf(const std::optional<protocol::ClangPipeline>& pipeline);

/// Unlike parsing `default<O3>`, this leaves the builder's tuning as it is.
llvm::ModulePassManager buildPipeline(llvm::PassBuilder& builder, const protocol::ClangPipeline& pipeline);

} // namespace irscope::worker
