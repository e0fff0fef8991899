// The panes: the diff in the middle, docks beside it, and a drawer under it for the occasional tools.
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

    /// One for each of the drawer's tools, which opens or closes it and is checked while it is open.
    const QList<QAction*>& drawerActions() const { return drawerActions_; }

    /// It lets the pane that has the focus fill the window, and brings the others back.
    QAction* maximizeAction() const { return maximize_; }

    /// The user has chosen this layout.
    void choose(const Layout& layout);
    void saveLayout();

    /// See `Pane::mayDiscard`.
    bool mayDiscard();

    /// In the pane that has the focus, else in the diff.
    void startFind();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// The status bar has a button for each tool of the drawer, and one menu for those at its back.
    enum class Home : std::uint8_t { Side, Drawer, BackOfDrawer };
    enum class InputKind : std::uint8_t { Unknown, Source, Test, Other };

    void addPane(const QString& id, const QString& title, Pane* pane, Home home);
    void addPaneAction(const QString& id, const QString& title, Pane* pane);
    Pane* focusedPane() const;

    void arrange(const Layout& layout);
    void fitToInput();
    void leaveTemporaryLayouts();
    void bringForward(const QString& id);
    QList<QDockWidget*> openDrawer() const;
    void closeDrawer();
    void setMaximized(bool maximized);

    Session& session_;
    Pane* diff_;
    QMap<QString, QDockWidget*> docks_;
    QList<QDockWidget*> drawer_;
    QList<QAction*> paneActions_;
    QList<QAction*> drawerActions_;
    QAction* maximize_;
    QAction* closeDrawer_;
    bool laidOut_ = false;

    InputKind fittedTo_ = InputKind::Unknown;
    bool hidesSource_ = false; ///< the layout has the Source pane, but this input has nothing to put in it
    /// The states of the docks to go back to. They are empty unless a test is shown, or a pane is maximized.
    QByteArray beforeTest_, beforeMaximizing_;
};

} // namespace irscope
