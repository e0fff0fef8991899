// Command lines, as text and as lists of words.
#pragma once

#include <QStringList>

namespace irscope {

/// Double quotes hold a word together, and three of them stand for one. `joinOptions` is the inverse.
QStringList splitOptions(const QString& text);
QString joinOptions(const QStringList& options);

/// For a POSIX shell.
QString shellQuoted(const QString& word);
QString shellQuoted(const QStringList& words);

} // namespace irscope
