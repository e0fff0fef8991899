// Generates code as `llc` does, with every IR and machine pass a step, and reports the assembly.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

void generateCode(llvm::Module& module, Recorder& recorder);

} // namespace irscope::worker
