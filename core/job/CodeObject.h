// AMD's machine code, as the listing that the compiler would have written.
#pragma once

#include "core/support/Result.h"

namespace irscope {

/// LLVM's own tools read it. The listing has each function's instructions, and the kernels' metadata.
Result<std::string> listingOfCodeObject(const std::string& bytes);

} // namespace irscope
