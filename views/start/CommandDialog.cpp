#include "views/start/CommandDialog.h"

#include "core/job/CompileCommand.h"
#include "views/text/PlainMessageBox.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace irscope {

std::optional<TypedCommand> askForCommand(QWidget* parent) {
    QDialog dialog(parent);
    dialog.setWindowTitle(QDialog::tr("Open a build command"));
    const QString clipboard = QGuiApplication::clipboard()->text();
    auto* command = new QPlainTextEdit(looksLikeCommand(clipboard) ? clipboard : QString());
    command->setPlaceholderText("clang++ -x hip --offload-arch=gfx90a -O3 -c kernel.hip");
    command->setTabChangesFocus(true);
    auto* folder = new QLineEdit(QDir::currentPath());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Open)->setShortcut(Qt::CTRL | Qt::Key_Return);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    auto* form = new QFormLayout(&dialog);
    form->addRow(QDialog::tr("Co&mmand"), command);
    form->addRow(QDialog::tr("Runs in &folder"), folder);
    form->addRow(buttons);
    dialog.resize(dialog.fontMetrics().averageCharWidth() * 120, dialog.fontMetrics().height() * 14);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    return TypedCommand{.text = command->toPlainText(), .folder = folder->text()};
}

CommandAnswer askAboutCommand(QWidget* parent, const QString& description) {
    PlainMessageBox question(
        QMessageBox::Question, QMessageBox::tr("Run this command?"),
        description +
            QMessageBox::tr("\n\nA command can run any program. Run it only if you trust this build."),
        QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, parent);
    question.button(QMessageBox::Yes)->setText(QMessageBox::tr("&Run It"));
    question.button(QMessageBox::No)->setText(QMessageBox::tr("Use &Defaults"));
    question.setDefaultButton(QMessageBox::Cancel);
    const int answer = question.exec();
    return answer == QMessageBox::Yes  ? CommandAnswer::Run
           : answer == QMessageBox::No ? CommandAnswer::UseDefaults
                                       : CommandAnswer::Cancel;
}

} // namespace irscope
