#include "views/start/RecentFiles.h"

#include "core/job/Examples.h"

#include <QFileInfo>
#include <QSettings>

namespace irscope {
namespace {

constexpr const char* kRecentFilesKey = "recentFiles";
constexpr qsizetype kMaxRecentFiles = 8;

} // namespace

QStringList recentFiles() {
    QStringList files = QSettings().value(kRecentFilesKey).toStringList();
    files.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return files;
}

void addRecentFile(const QString& path) {
    if (isBundledExample(path))
        return;
    QStringList files = QStringList{QFileInfo(path).absoluteFilePath()} + recentFiles();
    files.removeDuplicates();
    QSettings().setValue(kRecentFilesKey, files.mid(0, kMaxRecentFiles));
}

} // namespace irscope
