#include "views/session/Saving.h"

#include "core/support/Files.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QToolTip>

namespace irscope {

Result<> askAndSave(QWidget* parent, const QString& name, const QByteArray& bytes) {
    const QString path = QFileDialog::getSaveFileName(parent, QFileDialog::tr("Save"), name);
    return path.isEmpty() ? Result<>() : saveFile(path, bytes.toStdString());
}

void copyToClipboard(QWidget* widget, const QString& text) {
    constexpr int kShownMs = 1500;
    QGuiApplication::clipboard()->setText(text);
    const qsizetype lines = text.count(u'\n');
    QToolTip::showText(widget->mapToGlobal(widget->rect().center()),
                       lines > 1 ? QWidget::tr("Copied %1 lines").arg(lines) : QWidget::tr("Copied"), widget,
                       {}, kShownMs);
}

} // namespace irscope
