// Asks LLVM's own analyses about the code while it is compiled. None of them is shared with a pass.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

/// Answers `Task::Analyze`, with LLVM's uniformity analysis.
void analyzeAtPauses(Recorder& recorder);

/// Sends a `Figures` listing for each function of AMD's: how many registers of each class it may be given.
void reportRegisterBudgets(Recorder& recorder);

} // namespace irscope::worker
