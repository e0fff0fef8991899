// The panes: the diff in the middle, and docks around it.
#pragma once

#include "views/session/Pane.h"

#include <QMainWindow>

namespace irscope {

class Workspace : public QMainWindow {
    Q_OBJECT

public:
    explicit Workspace(Session& session);

    /// One for each pane, which shows it and gives it the focus.
    const QList<QAction*>& paneActions() const { return paneActions_; }

    void resetLayout();
    void saveLayout();

    /// See `Pane::mayDiscard`.
    bool mayDiscard();

    /// In the pane that has the focus, else in the diff.
    void startFind();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Docks in one place are tabs, and the first of them is in front.
    enum class Place : std::uint8_t { Left, Right, BottomLeft, BottomRight };

    void addPane(const QString& id, const QString& title, Place place, Pane* pane);
    void addPaneAction(const QString& title, Pane* pane, QDockWidget* dock);

    void makeRoomForTest(bool isTest);
    void bringForward(const QString& id);

    Pane* diff_;
    std::vector<std::pair<QDockWidget*, Place>> docks_;
    QList<QAction*> paneActions_;
    bool laidOut_ = false;
    bool showsTest_ = false;
    int widthBeforeTest_ = 0;
};

} // namespace irscope
