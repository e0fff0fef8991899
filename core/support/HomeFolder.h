// The tilde that people type for their home folder. Outside a shell, nothing else expands it.
#pragma once

#include <QDir>

namespace irscope {

inline QString withHomeFolder(const QString& path) {
    return path == u"~" || path.startsWith("~/") ? QDir::homePath() + path.sliced(1) : path;
}

inline QStringList withHomeFolder(QStringList words) {
    for (QString& word : words)
        word = withHomeFolder(word);
    return words;
}

} // namespace irscope
