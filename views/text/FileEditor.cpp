#include "views/text/FileEditor.h"

#include "core/support/Files.h"
#include "views/text/PlainMessageBox.h"

#include <QFileDialog>

namespace irscope {
namespace {

int ask(QWidget* parent, const QString& title, const QString& text, QMessageBox::StandardButtons buttons) {
    return PlainMessageBox(QMessageBox::Question, title, text, buttons, parent).exec();
}

} // namespace

FileEditor::FileEditor(const QString& name) : Editor(name) {
    setTabWidth(4);
}

void FileEditor::open(const QString& path, std::string_view text, const Dialect& dialect) {
    path_ = path;
    onDisk_ = text;
    dialect_ = &dialect;
    setReadOnly(false);
    load(text, dialect);
}

Result<bool> FileEditor::save() {
    if (const std::string now = contentOf(path_);
        now != onDisk_ && now != content() && QFile::exists(path_)) {
        const QString text =
            tr("%1 has changed since this text was read from it. Replace it with this text?");
        if (ask(this, tr("Replace the file?"), text.arg(path_), QMessageBox::Save | QMessageBox::Cancel) !=
            QMessageBox::Save)
            return false;
    }
    return write(path_);
}

Result<bool> FileEditor::saveOrAskForPath(const QString& proposedName) {
    if (!path_.isEmpty())
        return save();
    const QString path = QFileDialog::getSaveFileName(this, tr("Save a Copy"), proposedName);
    return path.isEmpty() ? false : write(path);
}

Result<bool> FileEditor::write(const QString& path) {
    TRY(saveFile(path, content()));
    path_ = path;
    onDisk_ = content();
    setModified(false);
    return true;
}

bool FileEditor::mayDiscard(const QString& name) {
    QString text = tr("%1 has changes that are not saved.").arg(name);
    while (isModified()) {
        const int answer = ask(this, tr("Save the changes?"), text,
                               QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
        if (answer == QMessageBox::Discard)
            load(onDisk_, *dialect_);
        else if (answer != QMessageBox::Save)
            return false;
        else if (const Result<bool> saved = saveOrAskForPath(name); !saved)
            text = toSentences(saved.error());
    }
    return true;
}

} // namespace irscope
