// Finds the device code in a container, with LLVM's own readers.
#pragma once

#include "core/protocol/Request.h"

namespace irscope::worker {

/// Returns the LLVM IR and SPIR-V for devices, each once; if there is none, AMD's code objects. What is
/// damaged is left out.
std::vector<protocol::File> programsIn(std::string_view container);

} // namespace irscope::worker
