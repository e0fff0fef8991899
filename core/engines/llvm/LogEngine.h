// Records through the -print-changed log of a compiler's own programs, where no worker can do it.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

std::unique_ptr<Engine> makeLlvmLogEngine();

/// Hands over a job that an LLVM engine has planned, and notes `why` and what is lost.
Result<> recordThroughLog(Job& job, const QString& why);

} // namespace irscope
