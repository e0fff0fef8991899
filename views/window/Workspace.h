// The panes: the diff in the middle, and docks around it.
#pragma once

#include "views/session/Pane.h"

#include "views/window/Layouts.h"

#include <QMainWindow>

namespace irscope {

class Workspace : public QMainWindow {
    Q_OBJECT

public:
    explicit Workspace(Session& session);

    /// One for each pane, which shows it and gives it the focus.
    const QList<QAction*>& paneActions() const { return paneActions_; }

    void arrange(const Layout& wanted);
    void saveLayout();

    /// See `Pane::mayDiscard`.
    bool mayDiscard();

    /// In the pane that has the focus, else in the diff.
    void startFind();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addPane(const QString& id, const QString& title, Pane* pane);
    void addPaneAction(const QString& title, Pane* pane, QDockWidget* dock);

    void put(const QString& id, Qt::DockWidgetArea area, const QString& front);
    void makeRoomForTest(bool isTest);
    void bringForward(const QString& id);

    Pane* diff_;
    QMap<QString, QDockWidget*> docks_;
    QList<QAction*> paneActions_;
    bool laidOut_ = false;
    bool showsTest_ = false;
    int widthBeforeTest_ = 0;
};

} // namespace irscope
