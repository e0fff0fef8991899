// Finds the device code in what compilers wrap it in: offload bundles and binaries, ELF files and fat
// binaries. LLVM's own readers do that, in a worker.
#pragma once

#include "core/protocol/Request.h"
#include "core/support/Result.h"

namespace irscope {

bool isContainer(std::string_view bytes);

/// Only LLVM IR and SPIR-V for devices, each once, with names such as "hip-amdgcn-amd-amdhsa--gfx90a". Where
/// there is neither, they are AMD's code objects. What is damaged is left out.
Result<std::vector<protocol::File>> programsIn(std::string_view container);

} // namespace irscope
