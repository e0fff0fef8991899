// Tells when a file has been saved, also by an editor that replaces it instead of writing into it.
#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace irscope {

class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();

    /// In place of the last one. An empty path watches nothing.
    void watch(const QString& path);

Q_SIGNALS:
    void saved();

private:
    using Stamp = std::pair<QDateTime, qint64>;

    void look();

    QString path_;
    Stamp stamp_;
    QFileSystemWatcher watcher_;
    QTimer quiet_; ///< a save may take several writes
};

} // namespace irscope
