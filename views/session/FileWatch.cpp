#include "views/session/FileWatch.h"

#include <QFileInfo>

namespace irscope {

FileWatch::FileWatch() {
    quiet_.setSingleShot(true);
    quiet_.setInterval(120);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
    // The folder may be a busy one, which must not put the look off for ever.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!quiet_.isActive())
            quiet_.start();
    });
    connect(&quiet_, &QTimer::timeout, this, &FileWatch::look);
}

void FileWatch::watch(const QString& path) {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.empty())
        watcher_.removePaths(watched);
    const QFileInfo file(path);
    path_ = file.isFile() ? file.absoluteFilePath() : QString();
    stamp_ = {file.lastModified(), file.size()};
    if (!path_.isEmpty())
        watcher_.addPaths({path_, file.absolutePath()});
}

void FileWatch::look() {
    const QFileInfo file(path_);
    if (!file.isFile() || stamp_ == Stamp(file.lastModified(), file.size()))
        return;
    watch(QString(path_));
    Q_EMIT saved();
}

} // namespace irscope
