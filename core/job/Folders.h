// Finds out which compiler has left a folder behind.
#pragma once

#include "core/job/Input.h"

namespace irscope {

/// IGC's dumps, a JIT's kernels, or the files of -ir-dump-directory, which are joined into a log.
Result<Input> loadFolder(const QString& path, const LoadOptions& options);

/// It refuses what is no regular file, or is too large.
Result<std::string> readFileOfFolder(const QString& path);

} // namespace irscope
