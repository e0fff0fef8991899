// A message box that never takes its text for HTML, since that text holds paths, names and commands.
#pragma once

#include <QMessageBox>

namespace irscope {

class PlainMessageBox : public QMessageBox {
public:
    PlainMessageBox(Icon icon, const QString& title, const QString& text, StandardButtons buttons,
                    QWidget* parent)
        : QMessageBox(icon, title, text, buttons, parent) {
        setTextFormat(Qt::PlainText);
    }
};

} // namespace irscope
