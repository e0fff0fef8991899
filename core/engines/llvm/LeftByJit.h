// Lets IR from a JIT go on as it would have there.
#pragma once

#include "core/job/IrFacts.h"
#include "core/job/Job.h"

namespace irscope {

/// Adds the options that the JIT gives its LLVM, and leaves out an optimiser that has run already.
void goOnAsJitWould(Job& job, const IrFacts& facts);

} // namespace irscope
