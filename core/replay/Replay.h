// Fetches what is too dear to record always, by running the job again. Results are kept in the trace.
#pragma once

#include "core/trace/Trace.h"

#include <stop_token>

namespace irscope {

struct ReplayOptions {
    bool trusted = false; ///< the user has agreed to the job's own options and variables
    std::stop_token stop;
};

/// The exact, parsable module after a step: IR, or MIR after a machine pass. After a failed step, or one that
/// works on no module, it is the module of the step before.
Result<Artifact> moduleAt(const Trace& trace, int step, const ReplayOptions& options = {});

/// Whether `moduleAt` would have to replay.
bool lacksModule(const Trace& trace, int step);

/// Whether `fetchVisa` has anything left to do.
bool lacksVisa(const Trace& trace);

/// Afterwards the trace has a vISA listing for each kernel.
Result<> fetchVisa(const Trace& trace, const ReplayOptions& options = {});

/// Whether IGC's own metadata in the module's text may lag behind the truth after this step.
bool hasStaleMetadata(const Trace& trace, int step);

/// Each module pass, and the step before it, without which one could not tell what it changed.
std::vector<int> stepsAroundModulePasses(const Timeline& timeline);

/// Those of the steps whose true metadata the trace lacks.
Result<std::vector<int>> stepsLackingMetadata(const Trace& trace, const std::vector<int>& steps);

/// Afterwards the trace has a `kMetadataArtifact` for each of the steps whose metadata is stale.
Result<> fetchTrueMetadata(const Trace& trace, const std::vector<int>& steps,
                           const ReplayOptions& options = {});

/// The step whose module stands for this one's: itself, unless it failed or worked on no module.
int stepWithModule(const Timeline& timeline, int step);

/// Whether `fetchLinks` has anything left to do.
bool lacksLinks(const Trace& trace);

/// Fetches what leads from the assembly back to the IR.
Result<> fetchLinks(const Trace& trace, const ReplayOptions& options = {});

/// Fetches all that the panes need, so that the trace can be read where there is no compiler.
Result<> completeTrace(const Trace& trace, const ReplayOptions& options = {});

} // namespace irscope
