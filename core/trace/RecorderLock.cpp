#include "core/trace/RecorderLock.h"

#include "core/support/Files.h"
#include "core/support/Text.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace irscope {
namespace {

/// It covers only the first byte, because SQLite locks others of the same file.
struct flock lockOfFirstByte() {
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
}

} // namespace

Result<> RecorderLock::take(const QString& path) {
    const auto refuse = [&](const QString& cause, const QString& remedy) {
        return fail(
            {.cause = "cannot write the trace: " + cause, .remedy = remedy, .place = Place{.file = path}});
    };
    for (struct stat status{}; status.st_nlink == 0;) { // its last holder may have replaced the file just now
        file_.close();
        const int descriptor = open(toBytes(path).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0 || !file_.open(descriptor, QFile::ReadOnly, QFile::AutoCloseHandle))
            return refuse(qt_error_string(), "Choose a path that you may write to.");
        // A file system without locks gives another error, and there the trace is written unguarded.
        if (struct flock lock = lockOfFirstByte();
            fcntl(descriptor, F_OFD_SETLK, &lock) != 0 && errno == EAGAIN)
            return refuse("another irscope is writing it",
                          "Wait until that has finished, or choose another path.");
        if (fstat(descriptor, &status) != 0)
            break;
    }
    return {};
}

bool RecorderLock::isHeld(const QString& path) {
    QFile file;
    struct flock lock = lockOfFirstByte();
    return openForReading(file, path) && fcntl(file.handle(), F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}

} // namespace irscope
