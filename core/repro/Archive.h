// Packs a folder into a .zip or a .tar.*, by the archive's name.
#pragma once

#include "core/support/Result.h"

namespace irscope::repro {

bool isArchiveName(const QString& path);

/// Its entries lie in a folder named after the archive. A file at `path` is replaced only by a complete one.
Result<> packFolder(const QString& folder, const QString& path);

} // namespace irscope::repro
