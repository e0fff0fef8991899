#include "core/support/ScratchFolder.h"

#include <QDateTime>
#include <QDir>

#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace irscope {
namespace {

/// A folder that is younger may be just about to be locked.
constexpr int kGraceSeconds = 60;

constexpr std::uintmax_t kLeastRoom = 16 << 10;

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
    : folder_(QDir::temp().absoluteFilePath("irscope-XXXXXX.scratch")),
      lock_(folder_.isValid() ? lock(path()) : -1) {}

ScratchFolder::~ScratchFolder() {
    if (lock_ >= 0)
        close(lock_);
}

Result<> ScratchFolder::check() const {
    if (isTemporaryFolderFull())
        return temporaryFolderIsFull();
    if (!folder_.isValid())
        return fail("cannot write to the temporary folder " + QDir::tempPath() + ": " + folder_.errorString(),
                    "Set TMPDIR to a folder that you may write to.");
    return {};
}

QString ScratchFolder::path() const {
    return folder_.isValid() ? folder_.path() : "/dev/null/no-temporary-folder";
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

bool isTemporaryFolderFull() {
    // A file system without a size, such as ramfs, reports a capacity of 0.
    std::error_code error;
    const std::filesystem::space_info space = std::filesystem::space(QDir::temp().filesystemPath(), error);
    return !error && space.capacity > 0 && (geteuid() == 0 ? space.free : space.available) < kLeastRoom;
}

tl::unexpected<Error> temporaryFolderIsFull() {
    return fail("the temporary folder " + QDir::tempPath() + " is full: no space is left on its disk",
                "Make room there, or set TMPDIR to a folder on a disk that has room.");
}

} // namespace irscope
