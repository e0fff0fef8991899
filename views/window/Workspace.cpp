#include "views/window/Workspace.h"

#include "views/assembly/AssemblyPane.h"
#include "views/callgraph/CallGraphPane.h"
#include "views/cfg/ControlFlowPane.h"
#include "views/checks/ChecksPane.h"
#include "views/debuginfo/DebugInfoPane.h"
#include "views/diff/DiffPane.h"
#include "views/history/HistoryPane.h"
#include "views/log/LogPane.h"
#include "views/marks/MarksPane.h"
#include "views/metadata/MetadataPane.h"
#include "views/module/ModulePane.h"
#include "views/pipeline/PipelinePane.h"
#include "views/profile/ProfilePane.h"
#include "views/source/SourcePane.h"

#include <QApplication>
#include <QDockWidget>
#include <QLayout>
#include <QSettings>

namespace irscope {
namespace {

constexpr const char* kLayoutKey = "window/layout";
constexpr const char* kChecksumKey = "window/checksumOfLayout";

} // namespace

Workspace::Workspace(Session& session) : diff_(new DiffPane(session)) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCentralWidget(diff_);
    addPaneAction(tr("Diff"), diff_, nullptr);

    addPane("pipeline", tr("Pipeline"), new PipelinePane(session));
    addPane("assembly", tr("Assembly"), new AssemblyPane(session));
    addPane("metadata", tr("Metadata"), new MetadataPane(session));
    addPane("calls", tr("Call graph"), new CallGraphPane(session));
    addPane("cfg", tr("CFG"), new ControlFlowPane(session));
    addPane("debuginfo", tr("Debug info"), new DebugInfoPane(session));
    addPane("source", tr("Source"), new SourcePane(session));
    addPane("log", tr("Log"), new LogPane(session));
    addPane("module", tr("Module"), new ModulePane(session));
    addPane("checks", tr("Checks"), new ChecksPane(session));
    addPane("history", tr("History"), new HistoryPane(session));
    addPane("marks", tr("Breakpoints"), new MarksPane(session));
    addPane("profile", tr("Profile"), new ProfilePane(session));

    setFocusProxy(docks_["pipeline"]->widget());
    connect(
        &session, &Session::traceChanged, this,
        [this, &session] {
            // The output and the backtrace of a failure are what the user needs next.
            if (session.trace() && session.trace()->timeline().failedStep() && !session.isRecording())
                bringForward("log");
        },
        Qt::QueuedConnection);
    connect(&session, &Session::paneRequested, this, &Workspace::bringForward);
    // Queued, since the first run is also what first shows the panes.
    connect(
        &session, &Session::runReplaced, this,
        [this, &session] { makeRoomForTest(session.trace() && session.trace()->job().test); },
        Qt::QueuedConnection);
}

/// A test has no assembly, and its text needs more width than assembly does.
void Workspace::makeRoomForTest(bool isTest) {
    if (std::exchange(showsTest_, isTest) == isTest)
        return;
    QDockWidget* dock = docks_[isTest ? "checks" : "assembly"];
    if (isTest || dock->isVisible())
        bringForward(dock->objectName());
    const int wanted = isTest ? std::max(dock->width(), width() * 34 / 100) : widthBeforeTest_;
    widthBeforeTest_ = dock->width();
    resizeDocks({dock}, {wanted}, Qt::Horizontal);
}

void Workspace::bringForward(const QString& id) {
    QDockWidget* dock = docks_[id];
    dock->show();
    // Raising a dock does nothing if it is the topmost child already, as the one that was added last is.
    layout()->activate();
    dock->lower();
    dock->raise();
}

bool Workspace::mayDiscard() {
    return std::ranges::all_of(findChildren<Pane*>(), &Pane::mayDiscard);
}

void Workspace::addPane(const QString& id, const QString& title, Pane* pane) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(id);
    dock->setWidget(pane);
    connect(dock, &QDockWidget::visibilityChanged, pane, &Pane::catchUp);
    docks_[id] = dock;
    addPaneAction(title, pane, dock);
}

void Workspace::addPaneAction(const QString& title, Pane* pane, QDockWidget* dock) {
    auto* action = new QAction(title, this);
    action->setObjectName("show-" + (dock != nullptr ? dock->objectName() : "diff"));
    action->setShortcut(QKeySequence(
        QString(paneActions_.size() < 10 ? "Ctrl+%1" : "Alt+%1").arg((paneActions_.size() + 1) % 10)));
    connect(action, &QAction::triggered, this, [this, pane, dock] {
        if (dock != nullptr)
            bringForward(dock->objectName());
        pane->setFocus();
    });
    paneActions_ << action;
}

void Workspace::arrange(const Layout& wanted) {
    QWidget* focused = focusWidget();
    for (QDockWidget* dock : std::as_const(docks_)) {
        removeDockWidget(dock);
        dock->setFloating(false);
    }
    QStringList placed;
    for (const Layout::Place& place : wanted.places) {
        for (const QString& id : place.panes)
            put(id, place.area, place.panes.front());
        placed << place.panes;
    }
    // The rest get a place too, for when they are opened: as a tab, so that they take nobody's room.
    for (const Layout::Place& home : layouts().front().places) {
        const auto host = std::ranges::find(wanted.places, home.area, &Layout::Place::area);
        for (const QString& id : home.panes) {
            if (placed.contains(id))
                continue;
            put(id, home.area, (host != wanted.places.end() ? *host : home).panes.front());
            docks_[id]->hide();
        }
    }

    QList<QDockWidget*> fronts;
    QList<int> widths;
    for (const Layout::Place& place : wanted.places) {
        fronts << docks_[place.panes.front()];
        widths << width() * place.percent / 100;
        bringForward(place.panes.front());
    }
    resizeDocks(fronts, widths, Qt::Horizontal);
    if (wanted.percentBelow > 0)
        resizeDocks({fronts.back()}, {height() * wanted.percentBelow / 100}, Qt::Vertical);
    widthBeforeTest_ = width() * layouts().front().places[1].percent / 100;
    const bool isInSight = focused != nullptr && !focused->visibleRegion().isEmpty();
    (isInSight ? focused : this)->setFocus();
}

void Workspace::put(const QString& id, Qt::DockWidgetArea area, const QString& front) {
    if (id == front)
        addDockWidget(area, docks_[id], Qt::Horizontal);
    else
        tabifyDockWidget(docks_[front], docks_[id]);
    docks_[id]->show();
}

/// Only now is the size known that the first layout divides up.
void Workspace::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    if (std::exchange(laidOut_, true))
        return;
    arrange(layouts().front());
    // Qt can crash on a state that is damaged. One without a checksum is taken on trust.
    const QSettings settings;
    const QByteArray state = settings.value(kLayoutKey).toByteArray();
    if (settings.value(kChecksumKey, qChecksum(state)).toUInt() == qChecksum(state))
        restoreState(state);
}

void Workspace::saveLayout() {
    makeRoomForTest(false);
    if (!laidOut_)
        return;
    const QByteArray state = saveState();
    QSettings settings;
    settings.setValue(kLayoutKey, state);
    settings.setValue(kChecksumKey, uint{qChecksum(state)});
}

void Workspace::startFind() {
    QWidget* widget = QApplication::focusWidget();
    while (widget != nullptr && qobject_cast<Pane*>(widget) == nullptr)
        widget = widget->parentWidget();
    (widget != nullptr ? qobject_cast<Pane*>(widget) : diff_)->startFind();
}

} // namespace irscope
