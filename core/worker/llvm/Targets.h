// LLVM's back ends: which there are, their devices, and target machines set up as the stock tools do it.
#pragma once

#include "core/worker/Channel.h"
#include "core/worker/Compat.h"

namespace irscope::worker {

void initializeTargets();

std::vector<protocol::Backend> gpuBackends();

/// Rejects the request if this LLVM lacks its back end or its device.
void checkTarget(Channel& channel);

/// Null if LLVM has no back end for the triple.
std::unique_ptr<llvm::TargetMachine> createTargetMachine(const std::string& triple, const std::string& device,
                                                         int optLevel);

std::optional<std::string> dataLayoutOf(const std::string& triple);

} // namespace irscope::worker
