// Replays that make IGC write its metadata back into the module.
#pragma once

#include "core/replay/Consent.h"

namespace irscope {

/// The step must have stale metadata. The result has a warning if the replay differs from the recording.
Result<Artifact> replayTrueModule(const Trace& trace, int step, const ReplayOptions& options);

/// The same for `!IGCMetadata` alone, with its nodes. One replay serves all steps, and what it has given
/// before an error still counts.
Result<> replayTrueMetadata(const Trace& trace, const std::vector<int>& steps, const ReplayOptions& options,
                            std::vector<Artifact>& fetched);

} // namespace irscope
