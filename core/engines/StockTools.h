// The calls of the stock tools that do what a job does, one after another.
#pragma once

#include "core/engines/ToolCall.h"
#include "core/trace/Properties.h"

namespace irscope {

/// No stock tool can skip passes.
std::vector<ToolCall> stockCallsFor(const Job& job, HeadersAt headers);

/// The version of LLVM's tools that the calls mean. For Intel, that is the one that IGC is built on.
int llvmOfTools(const Job& job, const RunInfo& run);

/// Whether igc_opt, or a stand-in for it, is the only tool that can run the job's passes.
bool needsIgcOpt(const Job& job);

/// The call of igc_opt that runs the job's passes, with `arguments` first.
ToolCall igcOptCall(const Job& job, QStringList arguments);

/// The name of irscope's program that stands in for igc_opt in those calls.
QString optProgramOf(const Job& job);

} // namespace irscope
