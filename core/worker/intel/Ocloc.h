// Calls into `ocloc`, Intel's offline compiler, as a library.
#pragma once

#include "core/worker/Channel.h"

#include <llvm/IR/Module.h>

namespace irscope::worker {

/// Must come before any other call: IGC reaches our pass managers only if we load it, and not `ocloc`.
std::vector<protocol::Tool> loadIgc(Channel& channel);

std::vector<std::string> listDevices();

/// The one device that the request names; for a family, its first. Rejects a name that `ocloc` does not know.
std::string resolveDevice(Channel& channel);

/// Returns `ocloc`'s status; its messages go to standard output.
int build(const protocol::Request& request, const std::string& device, const std::string& program);

/// As `llvm-as` would write it.
std::string toBitcode(const llvm::Module& module);

/// Why a build failed, from what it printed.
std::string firstError(llvm::StringRef output, int status);

/// Whether this is code or data of IGC itself, and not of LLVM or the OpenCL C front end.
bool isInIgc(const void* address);

} // namespace irscope::worker
