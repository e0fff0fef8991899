// Files LLVM's remarks, warnings and errors under the step that raised them. An error fails that step.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

void reportDiagnostics(llvm::LLVMContext& context, Recorder& recorder);

} // namespace irscope::worker
