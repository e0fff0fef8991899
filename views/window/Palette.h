// Finds any action, pass or function by a few letters.
#pragma once

#include "views/session/Session.h"

#include <QDialog>

class QLineEdit;
class QMenuBar;
class QTreeWidget;

namespace irscope {

class Palette : public QDialog {
    Q_OBJECT

public:
    Palette(QWidget* parent, const QMenuBar& menus, Session& session);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QString text;
        QString hint;
        std::function<void()> run;
        QString fullName; ///< of a function; it is searched too
        bool isListedUnasked = true;
    };

    void addActions(const QList<QAction*>& actions, const QString& menu);
    void addRun(Session& session);
    void list();
    void runCurrent();

    QLineEdit* input_;
    QTreeWidget* list_;
    std::vector<Entry> entries_;
};

} // namespace irscope
