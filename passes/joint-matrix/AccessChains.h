// A slice's elements have no addresses, so what goes through a pointer to one becomes an element operation.
#pragma once

#include "passes/Context.h"

namespace irscope::passes::matrices {

void rewriteAccessChains(llvm::Module& module, Context& context);

} // namespace irscope::passes::matrices
