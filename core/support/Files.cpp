#include "core/support/Files.h"

#include "core/support/Text.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

#include <fcntl.h>

namespace irscope {

Result<> openForReading(QFile& file, const QString& path) {
    const int descriptor = open(toBytes(path).c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !file.open(descriptor, QFile::ReadOnly, QFile::AutoCloseHandle))
        return fail({.cause = "cannot read the file: " + qt_error_string(),
                     .remedy = "Check its path and its permissions.",
                     .place = Place{.file = path}});
    return {};
}

QString suffixOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

std::string contentOf(const QString& path) {
    QFile file;
    return openForReading(file, path) ? file.readAll().toStdString() : std::string();
}

Result<> saveFile(const QString& path, std::string_view bytes) {
    if (toBytes(path) != path.toStdString())
        return fail("cannot save " + path + ": its name is not UTF-8", "Choose another name.");
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) ||
        file.write(QByteArrayView(bytes).toByteArray()) != std::ssize(bytes) || !file.commit())
        return fail("cannot save " + path + ": " + file.errorString(),
                    "Choose a folder that you may write to, on a disk that has room.");
    return {};
}

Result<> saveScript(const QString& path, std::string_view text) {
    TRY(saveFile(path, text));
    QFile::setPermissions(path,
                          QFile::permissions(path) | QFile::ExeOwner | QFile::ExeGroup | QFile::ExeOther);
    return {};
}

} // namespace irscope
