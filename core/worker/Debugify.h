// Synthetic debug info.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

/// LLVM's debugify, as a step if there is a recorder. It passes over a module that has debug info.
void debugify(llvm::Module& module, Recorder* recorder);

/// Arranges for each function, just before instruction selection, to get its instructions' ordinals for their
/// lines. The assembly's `.loc` directives then lead back to the final IR. Locations alone change no code.
void locateFinalInstructions(llvm::Module& module, Recorder& recorder);

} // namespace irscope::worker
