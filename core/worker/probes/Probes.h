// Legacy passes that change nothing, and tell the recorder that another pass starts or has ended.
#pragma once

#include "core/worker/probes/ProbedPipeline.h"

namespace irscope::worker {

using Requirements = llvm::ArrayRef<llvm::AnalysisID>;

llvm::Pass* createOpeningProbe(const ProbedPipeline::Site& site, Requirements requirements);
llvm::Pass* createClosingProbe(const ProbedPipeline::Site& site);

} // namespace irscope::worker
