// Variations on a recorded run: without some passes, from one of its modules, or under a debugger.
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

/// The next pass after the step that changed anything, if it can run alone on the step's module; else empty.
/// LLVM's code generator runs its passes alone only on machine code.
QString nextRunnablePass(const Trace& trace, int step);

/// The options that take a module of this run through `passes`, or else through the compiler's pipeline.
JobOptions optionsForModuleOf(const Job& job, const std::optional<QString>& passes);

/// Replays up to just before the step, where the worker waits for a debugger, and then runs only that step.
/// `onWaiting` gets the debugger's command line, and may run it.
Result<> debugStep(const Trace& trace, int step, const ReplayOptions& options,
                   const std::function<void(const QStringList&)>& onWaiting);

} // namespace irscope
