// Whole files, read and written.
#pragma once

#include "core/Result.h"

#include <string_view>

namespace irscope {

/// Empty if it cannot be read.
std::string contentOf(const QString& path);

/// Writes the file whole or not at all.
Result<> saveFile(const QString& path, std::string_view bytes);

} // namespace irscope
