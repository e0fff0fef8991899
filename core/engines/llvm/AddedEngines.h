// The user's own builds of LLVM, as engines. Their list is a file among the user's settings.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

/// As they are listed now. An engine stays valid even after it has been removed.
std::vector<const Engine*> addedLlvmEngines();

/// `path` is a build folder, an install folder, an `llvm-config` or a `clang`.
Result<AddedEngine> addLlvmEngine(const QString& path, const ActivityReporter& report,
                                  const std::stop_token& stop);
Result<> removeLlvmEngine(const QString& id);

} // namespace irscope
