#include "views/window/Workspace.h"

#include "views/assembly/AssemblyPane.h"
#include "views/callgraph/CallGraphPane.h"
#include "views/cfg/ControlFlowPane.h"
#include "views/checks/ChecksPane.h"
#include "views/debuginfo/DebugInfoPane.h"
#include "views/diff/DiffPane.h"
#include "views/divergence/DivergencePane.h"
#include "views/history/HistoryPane.h"
#include "views/kernels/KernelsPane.h"
#include "views/log/LogPane.h"
#include "views/marks/MarksPane.h"
#include "views/metadata/MetadataPane.h"
#include "views/module/ModulePane.h"
#include "views/pipeline/PipelinePane.h"
#include "views/pressure/RegistersPane.h"
#include "views/profile/ProfilePane.h"
#include "views/remarks/RemarksPane.h"
#include "views/source/SourcePane.h"
#include "views/validate/ValidationPane.h"
#include "views/window/SavedLayout.h"

#include <QApplication>
#include <QDockWidget>
#include <QLayout>

namespace irscope {
namespace {

constexpr int kDrawerPercent = 32;

} // namespace

Workspace::Workspace(Session& session)
    : session_(session), diff_(new DiffPane(session)), maximize_(new QAction(tr("Ma&ximize Pane"), this)),
      closeDrawer_(addAction(tr("Close the Drawer"), Qt::Key_Escape, this, &Workspace::closeDrawer)) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCentralWidget(diff_);
    addPaneAction("diff", tr("Diff"), diff_);

    addPane("pipeline", tr("Pipeline"), new PipelinePane(session), Home::Side);
    addPane("assembly", tr("Assembly"), new AssemblyPane(session), Home::Side);
    addPane("metadata", tr("Metadata"), new MetadataPane(session), Home::Side);
    addPane("calls", tr("Call graph"), new CallGraphPane(session), Home::Side);
    addPane("cfg", tr("CFG"), new ControlFlowPane(session), Home::Side);
    addPane("debuginfo", tr("Debug info"), new DebugInfoPane(session), Home::BackOfDrawer);
    addPane("source", tr("Source"), new SourcePane(session), Home::Side);
    addPane("log", tr("Log"), new LogPane(session), Home::Drawer);
    addPane("module", tr("Module"), new ModulePane(session), Home::BackOfDrawer);
    addPane("checks", tr("Checks"), new ChecksPane(session), Home::Side);
    addPane("history", tr("History"), new HistoryPane(session), Home::Drawer);
    addPane("marks", tr("Breakpoints"), new MarksPane(session), Home::BackOfDrawer);
    addPane("profile", tr("Profile"), new ProfilePane(session), Home::BackOfDrawer);
    addPane("kernels", tr("Kernels"), new KernelsPane(session), Home::Drawer);
    addPane("registers", tr("Registers"), new RegistersPane(session), Home::Drawer);
    addPane("divergence", tr("Divergence"), new DivergencePane(session), Home::Drawer);
    addPane("remarks", tr("Remarks"), new RemarksPane(session), Home::Drawer);
    addPane("validation", tr("Validation"), new ValidationPane(session), Home::BackOfDrawer);
    setFocusProxy(docks_["pipeline"]->widget());

    closeDrawer_->setEnabled(false);
    maximize_->setObjectName("maximize");
    maximize_->setShortcut(Qt::Key_F11);
    maximize_->setCheckable(true);
    connect(maximize_, &QAction::toggled, this, &Workspace::setMaximized);
    connect(&session, &Session::paneRequested, this, &Workspace::bringForward);
    // These two are queued, since the first run is also what first shows the panes.
    connect(&session, &Session::runReplaced, this, &Workspace::fitToInput, Qt::QueuedConnection);
    connect(
        &session, &Session::traceChanged, this,
        [this, &session] {
            // The output and the backtrace of a failure are what the user needs next.
            if (session.trace() && session.trace()->timeline().failedStep() && !session.isRecording())
                bringForward("log");
        },
        Qt::QueuedConnection);
}

void Workspace::addPane(const QString& id, const QString& title, Pane* pane, Home home) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(id);
    dock->setWidget(pane);
    connect(dock, &QDockWidget::visibilityChanged, pane, &Pane::catchUp);
    docks_[id] = dock;
    addPaneAction(id, title, pane);
    if (home == Home::Side)
        return;

    drawer_ << dock;
    auto* toggle = new QAction(title, this);
    toggle->setObjectName("toggle-" + id);
    toggle->setCheckable(true);
    toggle->setPriority(home == Home::Drawer ? QAction::NormalPriority : QAction::LowPriority);
    toggle->setToolTip(tr("Open %1 under the diff (%2). Escape closes it.")
                           .arg(title, paneActions_.back()->shortcut().toString()));
    connect(toggle, &QAction::triggered, this, [dock, show = paneActions_.back()](bool open) {
        if (open)
            show->trigger();
        else
            dock->hide();
    });
    connect(dock, &QDockWidget::visibilityChanged, this, [this, toggle](bool visible) {
        toggle->setChecked(visible);
        closeDrawer_->setEnabled(!openDrawer().empty());
    });
    drawerActions_ << toggle;
}

void Workspace::addPaneAction(const QString& id, const QString& title, Pane* pane) {
    auto* action = new QAction(title, this);
    action->setObjectName("show-" + id);
    action->setShortcut(QKeySequence(
        QString(paneActions_.size() < 10 ? "Ctrl+%1" : "Alt+%1").arg((paneActions_.size() + 1) % 10)));
    connect(action, &QAction::triggered, this, [this, id, pane] {
        if (!pane->isVisible())
            maximize_->setChecked(false);
        if (pane != diff_)
            bringForward(id);
        pane->setFocus();
    });
    paneActions_ << action;
}

Pane* Workspace::focusedPane() const {
    QWidget* widget = QApplication::focusWidget();
    while (widget != nullptr && qobject_cast<Pane*>(widget) == nullptr)
        widget = widget->parentWidget();
    return widget != nullptr ? qobject_cast<Pane*>(widget) : diff_;
}

void Workspace::startFind() {
    focusedPane()->startFind();
}

bool Workspace::mayDiscard() {
    return std::ranges::all_of(findChildren<Pane*>(), &Pane::mayDiscard);
}

void Workspace::bringForward(const QString& id) {
    QDockWidget* dock = docks_[id];
    if (dock->isHidden())
        maximize_->setChecked(false);
    hidesSource_ &= id != "source";
    // The drawer holds one tool at a time.
    const QList<QDockWidget*> replaced =
        drawer_.contains(dock) && dock->isHidden() ? openDrawer() : QList<QDockWidget*>();
    const bool opensDrawer =
        dock->isHidden() && dockWidgetArea(dock) == Qt::BottomDockWidgetArea && replaced.empty();
    dock->show();
    for (QDockWidget* other : replaced)
        if (tabifiedDockWidgets(dock).contains(other))
            other->hide();
    // Raising a dock does nothing if it is the topmost child already, as the one that was added last is.
    layout()->activate();
    dock->lower();
    dock->raise();
    if (opensDrawer && dock->height() < height() * kDrawerPercent / 100)
        resizeDocks({dock}, {height() * kDrawerPercent / 100}, Qt::Vertical);
}

/// A tool that the user has docked elsewhere is no longer in the drawer.
QList<QDockWidget*> Workspace::openDrawer() const {
    QList<QDockWidget*> open = drawer_;
    open.removeIf([this](QDockWidget* dock) {
        return dock->isHidden() || dock->isFloating() || dockWidgetArea(dock) != Qt::BottomDockWidgetArea;
    });
    return open;
}

void Workspace::closeDrawer() {
    maximize_->setChecked(false);
    const bool hadFocus = openDrawer().contains(focusedPane()->parentWidget());
    for (QDockWidget* dock : openDrawer())
        dock->hide();
    closeDrawer_->setEnabled(false);
    if (hadFocus)
        diff_->setFocus();
}

void Workspace::setMaximized(bool maximized) {
    Pane* pane = focusedPane();
    if (maximized) {
        beforeMaximizing_ = saveState();
        for (QDockWidget* dock : std::as_const(docks_))
            if (dock->widget() != pane && !dock->isFloating())
                dock->hide();
        diff_->setVisible(pane == diff_ || pane->window() != window());
        Q_EMIT session_.announced(tr("F11 brings the other panes back."));
    } else {
        diff_->show();
        restoreState(std::exchange(beforeMaximizing_, {}));
    }
    pane->setFocus();
}

void Workspace::choose(const Layout& layout) {
    maximize_->setChecked(false);
    beforeTest_.clear();
    hidesSource_ = false;
    arrange(layout);
    fittedTo_ = fittedTo_ == InputKind::Test ? InputKind::Test : InputKind::Unknown;
    fitToInput();
}

void Workspace::arrange(const Layout& layout) {
    QWidget* focused = focusWidget();
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QList<QDockWidget*> closed = docks_.values();
    for (QDockWidget* dock : std::as_const(closed)) {
        removeDockWidget(dock);
        dock->setFloating(false);
    }
    const std::array columns{std::pair(Qt::LeftDockWidgetArea, &layout.left),
                             std::pair(Qt::RightDockWidgetArea, &layout.right)};
    for (const auto& [area, column] : columns) {
        for (const Layout::Cell& cell : column->cells) {
            addDockWidget(area, docks_[cell.pane], Qt::Vertical);
            docks_[cell.pane]->show();
            closed.removeOne(docks_[cell.pane]);
        }
    }
    // A closed pane gets a place for when it is opened: as a tab, so that it takes no other pane's room.
    QDockWidget* sideHost =
        layout.right.cells.empty()
            ? nullptr
            : docks_[std::ranges::max(layout.right.cells, {}, &Layout::Cell::percent).pane];
    QDockWidget* drawerHost = nullptr;
    for (QDockWidget* dock : std::as_const(closed)) {
        QDockWidget*& host = drawer_.contains(dock) ? drawerHost : sideHost;
        if (host != nullptr)
            tabifyDockWidget(host, dock);
        else
            addDockWidget(drawer_.contains(dock) ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea,
                          host = dock);
        dock->hide();
    }

    this->layout()->activate();
    for (const auto& [area, column] : columns) {
        QList<QDockWidget*> docks;
        QList<int> heights;
        for (const Layout::Cell& cell : column->cells) {
            docks << docks_[cell.pane];
            heights << height() * cell.percent / 100;
        }
        resizeDocks(docks, QList<int>(docks.size(), width() * column->percent / 100), Qt::Horizontal);
        resizeDocks(docks, heights, Qt::Vertical);
    }
    (focused != nullptr && isInSight(*focused) ? focused : this)->setFocus();
}

/// A test gives its room to its checks, and only a source needs the Source pane. Neither lasts beyond the
/// input.
void Workspace::fitToInput() {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace || !laidOut_)
        return;
    const InputKind kind = trace->job().test               ? InputKind::Test
                           : trace->job().input.isSource() ? InputKind::Source
                                                           : InputKind::Other;
    if (kind == fittedTo_)
        return;
    leaveTemporaryLayouts();
    fittedTo_ = kind;
    if (kind == InputKind::Test) {
        beforeTest_ = saveState();
        arrange(testLayout());
    } else if (QDockWidget* source = docks_["source"];
               kind == InputKind::Other && !source->isHidden() && tabifiedDockWidgets(source).empty()) {
        source->hide();
        hidesSource_ = true;
    }
}

void Workspace::leaveTemporaryLayouts() {
    maximize_->setChecked(false);
    if (!beforeTest_.isEmpty())
        restoreState(std::exchange(beforeTest_, {}));
    if (std::exchange(hidesSource_, false))
        docks_["source"]->show();
    fittedTo_ = InputKind::Unknown;
}

/// Only now is the size known that the first layout divides up.
void Workspace::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    if (std::exchange(laidOut_, true))
        return;
    arrange(layouts().front());
    if (!restoreLayout(*this))
        arrange(layouts().front());
}

void Workspace::saveLayout() {
    if (!laidOut_)
        return;
    leaveTemporaryLayouts();
    layout()->activate();
    irscope::saveLayout(saveState());
    fitToInput();
}

} // namespace irscope
