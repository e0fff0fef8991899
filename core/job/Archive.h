// Reads archives and compressed files, through libarchive.
#pragma once

#include "core/support/Result.h"

#include <functional>

namespace irscope {

/// Looks only at the first bytes. A single compressed file counts as an archive of one.
bool looksLikeArchive(std::string_view start);

/// Calls `visit` for each regular file, with the last part of its name. It reads the file by calling `read`.
using ArchiveVisitor =
    std::function<Result<>(const QString& name, const std::function<Result<std::string>()>& read)>;
Result<> visitArchive(std::string_view bytes, const ArchiveVisitor& visit);

} // namespace irscope
