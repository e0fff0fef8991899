#include "core/ScratchFolder.h"

#include <QDateTime>
#include <QDir>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace irscope {
namespace {

/// A folder that is younger may be just about to be locked.
constexpr int kGraceSeconds = 60;

/// -1 if someone else holds it.
int lock(const QString& folder) {
    const int descriptor =
        open(QFile::encodeName(folder).constData(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

} // namespace

ScratchFolder::ScratchFolder()
    : QTemporaryDir(QDir::temp().absoluteFilePath("irscope-XXXXXX.scratch")),
      lock_(isValid() ? lock(path()) : -1) {}

ScratchFolder::~ScratchFolder() {
    if (lock_ >= 0)
        close(lock_);
}

void ScratchFolder::removeAbandoned() {
    const QDateTime now = QDateTime::currentDateTime();
    for (const QFileInfo& folder : QDir::temp().entryInfoList(
             {"irscope-??????.scratch"}, QDir::Dirs | QDir::NoSymLinks, QDir::Unsorted)) {
        if (folder.ownerId() != geteuid() || folder.lastModified().secsTo(now) < kGraceSeconds)
            continue;
        if (const int descriptor = lock(folder.filePath()); descriptor >= 0) {
            QDir(folder.filePath()).removeRecursively();
            close(descriptor);
        }
    }
}

} // namespace irscope
