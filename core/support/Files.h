// Whole files, read and written.
#pragma once

#include "core/support/Result.h"

#include <string_view>

class QFile;

namespace irscope {

/// Opens a file for reading. Unlike `QFile::open`, it takes a path that is not UTF-8; see `toQString`.
Result<> openForReading(QFile& file, const QString& path);

/// What follows the last dot of the file's name, in lower case.
QString suffixOf(const QString& path);

/// Empty if it cannot be read.
std::string contentOf(const QString& path);

/// Writes the file whole or not at all.
Result<> saveFile(const QString& path, std::string_view bytes);

/// The same, for a file that anyone may run.
Result<> saveScript(const QString& path, std::string_view text);

} // namespace irscope
