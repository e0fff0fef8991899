// Replays an IGC job for its module at some steps, with the metadata that IGC had in mind at the time.
#pragma once

#include "core/replay/Consent.h"

namespace irscope {

/// One replay serves all the steps. Each module comes as a `kModuleArtifact`.
Result<> replayTrueModules(const Trace& trace, const std::vector<int>& steps, const ReplayOptions& options,
                           const std::function<void(Artifact)>& onModule);

/// The line of `!IGCMetadata`, and then the nodes that it leads to.
std::string igcMetadataOf(std::string module);

} // namespace irscope
