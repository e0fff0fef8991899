// Command lines, as text and as lists of words.
#pragma once

#include <QStringList>
#include <optional>

namespace irscope {

/// Double quotes hold a word together, and three of them stand for one. `joinOptions` is the inverse.
QStringList splitOptions(const QString& text);
QString joinOptions(const QStringList& options);

/// Splits as a POSIX shell does at spaces, quotes and backslashes, but expands nothing. It is nothing if a
/// quote is left open.
std::optional<QStringList> splitShellWords(QStringView text);

/// For a POSIX shell.
QString shellQuoted(const QString& word);
QString shellQuoted(const QStringList& words);

} // namespace irscope
