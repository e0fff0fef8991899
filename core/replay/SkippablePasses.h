// The places of a run's pipeline, and which of them a new run could leave out.
#pragma once

#include "core/replay/Replay.h"

namespace irscope {

struct PipelineEntry {
    int pass = 0;  ///< its index in the timeline
    QString label; ///< as for --skip
    QString stage;
    int changes = 0;
    bool skipped = false;
    QString obstacle; ///< why it cannot be skipped; empty if it can
};

/// The places of the pipeline that ran, in its order. For LLVM, a trial that declines each pass shows which
/// are required.
Result<std::vector<PipelineEntry>> pipelineOf(const Trace& trace, const ReplayOptions& options);

} // namespace irscope
