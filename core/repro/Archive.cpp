#include "core/repro/Archive.h"

#include "core/support/Files.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QSaveFile>

#include <archive.h>
#include <archive_entry.h>
#include <filesystem>

namespace irscope::repro {
namespace {

const QRegularExpression& archiveSuffix() {
    static const QRegularExpression suffix(R"(\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz)\z)");
    return suffix;
}

/// It names no owner: that would be the user.
bool addFile(archive* writer, const QFileInfo& file, const QString& name) {
    const std::string bytes = file.isFile() && !file.isSymLink() ? contentOf(file.filePath()) : std::string();
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname_utf8(entry.get(), name.toUtf8().constData());
    archive_entry_set_filetype(entry.get(), file.isSymLink() ? AE_IFLNK : file.isDir() ? AE_IFDIR : AE_IFREG);
    if (std::error_code ignored; file.isSymLink())
        archive_entry_set_symlink_utf8(
            entry.get(), std::filesystem::read_symlink(file.filesystemFilePath(), ignored).c_str());
    archive_entry_set_perm(entry.get(), file.isExecutable() ? 0755 : 0644);
    archive_entry_set_mtime(entry.get(), file.lastModified().toSecsSinceEpoch(), 0);
    archive_entry_set_size(entry.get(), std::ssize(bytes));
    return archive_write_header(writer, entry.get()) >= ARCHIVE_WARN &&
           archive_write_data(writer, bytes.data(), bytes.size()) == std::ssize(bytes);
}

} // namespace

bool isArchiveName(const QString& path) {
    return path.contains(archiveSuffix());
}

Result<> packFolder(const QString& folder, const QString& path) {
    QSaveFile file(path);
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                         archive_write_free);
    bool written = file.open(QFile::WriteOnly) &&
                   archive_write_set_format_filter_by_ext(
                       writer.get(), QFile::encodeName(path).constData()) == ARCHIVE_OK &&
                   archive_write_open_fd(writer.get(), file.handle()) == ARCHIVE_OK;
    const QString top = QFileInfo(path).fileName().remove(archiveSuffix());
    // The paths to headers may lead through links, and through folders that hold no file.
    for (QDirIterator each(folder, QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden,
                           QDirIterator::Subdirectories);
         written && each.hasNext();) {
        const QFileInfo entry(each.next());
        written = addFile(writer.get(), entry,
                          (top.isEmpty() ? "reproducer" : top) + u'/' +
                              QDir(folder).relativeFilePath(entry.filePath()));
    }
    if (written && archive_write_close(writer.get()) == ARCHIVE_OK && file.commit())
        return {};
    const char* reason = archive_error_string(writer.get());
    return fail("cannot write " + path + ": " + (reason != nullptr ? reason : file.errorString()),
                "Choose a folder that you may write to.");
}

} // namespace irscope::repro
