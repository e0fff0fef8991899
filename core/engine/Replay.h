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

/// Fetches all that the panes need, so that the trace can be read where there is no compiler.
Result<> completeTrace(const Trace& trace, const ReplayOptions& options = {});

} // namespace irscope
