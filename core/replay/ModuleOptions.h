// How to go on from one of a run's modules, as the input of a new run.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

/// The next pass after the step that changed anything, if it can run alone on the step's module; else empty.
/// LLVM's code generator runs its passes alone only on machine code.
QString nextRunnablePass(const Trace& trace, int step);

/// The options that take a module of this run through `passes`, or else through the compiler's pipeline.
JobOptions optionsForModuleOf(const Job& job, const std::optional<QString>& passes);

} // namespace irscope
