#include "views/session/Saving.h"

#include <QFileDialog>
#include <QSaveFile>

namespace irscope {

Result<> askAndSave(QWidget* parent, const QString& name, const QByteArray& bytes) {
    const QString path = QFileDialog::getSaveFileName(parent, QFileDialog::tr("Save"), name);
    return path.isEmpty() ? Result<>() : saveFile(path, bytes);
}

Result<> saveFile(const QString& path, const QByteArray& bytes) {
    QSaveFile file(path);
    if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit())
        return fail("cannot save " + path + ": " + file.errorString(),
                    "Choose a folder that you may write to.");
    return {};
}

} // namespace irscope
