#include "views/session/Saving.h"

#include "core/Files.h"

#include <QFileDialog>

namespace irscope {

Result<> askAndSave(QWidget* parent, const QString& name, const QByteArray& bytes) {
    const QString path = QFileDialog::getSaveFileName(parent, QFileDialog::tr("Save"), name);
    return path.isEmpty() ? Result<>() : saveFile(path, bytes.toStdString());
}

} // namespace irscope
