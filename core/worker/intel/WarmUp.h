// A pass of IGC enters LLVM's registry only when IGC first makes one. So small programs are compiled first.
#pragma once

#include "core/protocol/Request.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace irscope::worker {

/// Compiles one program after another, until there are none left or `isEnough`.
void warmUp(const protocol::Request& request, llvm::function_ref<bool()> isEnough);

/// As bitcode.
std::string emptyVectorKernel();

/// Those of the registered passes that are IGC's, and not LLVM's.
std::vector<std::string> registeredPassesOfIgc();

} // namespace irscope::worker
