// Reads from the binary that ocloc has written what the assembly does not tell.
#pragma once

#include <llvm/ADT/StringMap.h>

namespace irscope::worker {

/// The bytes of shared local memory that each kernel declares. It is empty unless the binary is in the format
/// with patch tokens, which the releases of IGC that can be hosted write.
llvm::StringMap<std::uint32_t> localMemoryOfKernels(llvm::StringRef binary);

} // namespace irscope::worker
