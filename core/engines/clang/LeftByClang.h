// For IR that clang's front end has left: how clang would have gone on, as far as the IR tells.
#pragma once

#include "core/job/IrFacts.h"
#include "core/job/Job.h"

namespace irscope {

/// Adds to the plan of a job whose target is chosen, and notes which flags could not be known. It does
/// nothing for IR that is not from HIP or CUDA.
void goOnAsClangWould(Job& job, const IrFacts& facts);

} // namespace irscope
