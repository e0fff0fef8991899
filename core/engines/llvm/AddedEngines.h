// The user's own builds of LLVM, as engines.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

std::vector<const Engine*> addedLlvmEngines();

/// `path` is a build folder, an install folder, an `llvm-config` or a `clang`.
Result<AddedEngine> addLlvmEngine(const QString& path, const ActivityReporter& report,
                                  const std::stop_token& stop);

} // namespace irscope
