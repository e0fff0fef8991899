// Answers `Task::Analyze` with IGC's own analysis of what differs between work-items.
//
// That analysis aborts on IR that it does not expect, so it runs in a forked child, which alone is lost then.
#pragma once

#include "core/worker/record/Recorder.h"

#include <llvm/Pass.h>

namespace irscope::worker {

/// `context` is the immutable passes of the running manager, through which IGC's analyses reach its state.
void analyzeWorkItems(Recorder& recorder, std::uint32_t pause, llvm::ArrayRef<llvm::Pass*> context);

/// The analysis tells its results only by printing each value. Meanwhile a value is printed as its address,
/// which is exact and far quicker.
bool printsValuesAsAddresses();

} // namespace irscope::worker
