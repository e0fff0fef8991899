// Runs and steps in words, the same for the window and the command line.
#pragma once

#include "core/ir/names/ShortNames.h"
#include "core/trace/Trace.h"

namespace irscope {

/// "0.40 ms", "1.2 s"
QString formatDuration(std::int64_t nanoseconds);

/// "intel:dg2, IGC 1.0.12504"
QString describeChoice(const Trace& trace);

/// The number of steps, the choice and the outcome.
QString describeRun(const Trace& trace);

/// "recorded in 0.9 s", "failed after 0.9 s"
QString describeOutcome(const RunInfo& run);

/// What the user should know about the run as a whole: what was stripped from its input, and the like.
QStringList notesOn(const Trace& trace);

/// "blur: missed: 'weight' not inlined", with short names in place of mangled ones.
QString describeRemark(const protocol::Remark& remark, const ShortNames& names);

/// What failed and why, with the compiler's output and the backtrace.
Result<QString> describeFailure(const Trace& trace, int step);

/// All that the compiler said during a step; empty if it said nothing.
Result<QString> describeLog(const Trace& trace, int step);

} // namespace irscope
