#include "core/Files.h"

#include <QFile>
#include <QSaveFile>

namespace irscope {

std::string contentOf(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : std::string();
}

Result<> saveFile(const QString& path, std::string_view bytes) {
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) ||
        file.write(QByteArrayView(bytes).toByteArray()) != std::ssize(bytes) || !file.commit())
        return fail("cannot save " + path + ": " + file.errorString(),
                    "Choose a folder that you may write to, on a disk that has room.");
    return {};
}

} // namespace irscope
