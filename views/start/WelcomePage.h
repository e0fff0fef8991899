// What the window shows with no file: the examples and the recent files.
#pragma once

#include <QWidget>

class QTreeWidget;

namespace irscope {

class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage();

Q_SIGNALS:
    void fileChosen(const QString& path);
    void browseRequested();
    void commandRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QTreeWidget* files_;
};

} // namespace irscope
