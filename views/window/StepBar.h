// The tool bar that moves through the run, and picks the function.
#pragma once

#include "views/session/Session.h"

#include <QToolBar>

class QComboBox;

namespace irscope {

class StepBar : public QToolBar {
    Q_OBJECT

public:
    explicit StepBar(Session& session);

    /// For a menu.
    const QList<QAction*>& commands() const { return commands_; }

private:
    QAction* addCommand(const QString& name, const QString& text, const QList<QKeySequence>& keys);
    void addFunctionPicker();
    void pickTypedFunction();
    void askForStep();
    void listFunctions();
    void follow();

    Session& session_;
    QList<QAction*> commands_;
    std::vector<std::pair<QAction*, Outline::Move>> moves_;
    QAction* pin_;
    QComboBox* functions_;
    QStringList listed_;
};

} // namespace irscope
