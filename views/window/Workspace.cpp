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

} // namespace

Workspace::Workspace(Session& session) : diff_(new DiffPane(session)) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCentralWidget(diff_);
    addPaneAction(tr("Diff"), diff_, nullptr);

    addPane("pipeline", tr("Pipeline"), Place::Left, new PipelinePane(session));
    addPane("assembly", tr("Assembly"), Place::Right, new AssemblyPane(session));
    addPane("metadata", tr("Metadata"), Place::BottomLeft, new MetadataPane(session));
    addPane("calls", tr("Call graph"), Place::BottomRight, new CallGraphPane(session));
    addPane("cfg", tr("CFG"), Place::BottomRight, new ControlFlowPane(session));
    addPane("debuginfo", tr("Debug info"), Place::BottomRight, new DebugInfoPane(session));
    addPane("source", tr("Source"), Place::BottomRight, new SourcePane(session));
    addPane("log", tr("Log"), Place::BottomRight, new LogPane(session));
    addPane("module", tr("Module"), Place::BottomRight, new ModulePane(session));
    addPane("checks", tr("Checks"), Place::Right, new ChecksPane(session));
    addPane("history", tr("History"), Place::BottomLeft, new HistoryPane(session));
    addPane("marks", tr("Breakpoints"), Place::BottomLeft, new MarksPane(session));
    addPane("profile", tr("Profile"), Place::BottomLeft, new ProfilePane(session));

    setFocusProxy(docks_.front().first->widget());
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
    auto* dock = findChild<QDockWidget*>(isTest ? "checks" : "assembly");
    if (isTest || dock->isVisible())
        bringForward(dock->objectName());
    const int wanted = isTest ? std::max(dock->width(), width() * 34 / 100) : widthBeforeTest_;
    widthBeforeTest_ = dock->width();
    resizeDocks({dock}, {wanted}, Qt::Horizontal);
}

void Workspace::bringForward(const QString& id) {
    auto* dock = findChild<QDockWidget*>(id);
    dock->show();
    // Raising a dock does nothing if it is the topmost child already, as the one that was added last is.
    layout()->activate();
    dock->lower();
    dock->raise();
}

bool Workspace::mayDiscard() {
    return std::ranges::all_of(findChildren<Pane*>(), &Pane::mayDiscard);
}

void Workspace::addPane(const QString& id, const QString& title, Place place, Pane* pane) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(id);
    dock->setWidget(pane);
    connect(dock, &QDockWidget::visibilityChanged, pane, &Pane::catchUp);
    docks_.emplace_back(dock, place);
    addPaneAction(title, pane, dock);
}

void Workspace::addPaneAction(const QString& title, Pane* pane, QDockWidget* dock) {
    auto* action = new QAction(title, this);
    action->setObjectName("show-" + (dock != nullptr ? dock->objectName() : "diff"));
    action->setShortcut(QKeySequence(
        QString(paneActions_.size() < 10 ? "Ctrl+%1" : "Alt+%1").arg((paneActions_.size() + 1) % 10)));
    connect(action, &QAction::triggered, this, [pane, dock] {
        if (dock != nullptr) {
            dock->show();
            dock->raise();
        }
        pane->setFocus();
    });
    paneActions_ << action;
}

void Workspace::resetLayout() {
    std::map<Place, QDockWidget*> front;
    for (const auto& [dock, place] : docks_) {
        removeDockWidget(dock);
        dock->setFloating(false);
    }
    for (const auto& [dock, place] : docks_) {
        if (front.try_emplace(place, dock).second)
            addDockWidget(place == Place::Left    ? Qt::LeftDockWidgetArea
                          : place == Place::Right ? Qt::RightDockWidgetArea
                                                  : Qt::BottomDockWidgetArea,
                          dock, Qt::Horizontal);
        else
            tabifyDockWidget(front[place], dock);
        dock->show();
    }
    for (const auto& [place, dock] : front)
        dock->raise();
    resizeDocks({front[Place::Left], front[Place::Right]}, {width() * 23 / 100, width() * 24 / 100},
                Qt::Horizontal);
    resizeDocks({front[Place::BottomRight]}, {height() * 37 / 100}, Qt::Vertical);
    resizeDocks({front[Place::BottomLeft], front[Place::BottomRight]},
                {width() * 35 / 100, width() * 42 / 100}, Qt::Horizontal);
}

/// Only now is the size known that the first layout divides up.
void Workspace::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    if (std::exchange(laidOut_, true))
        return;
    resetLayout();
    restoreState(QSettings().value(kLayoutKey).toByteArray());
}

void Workspace::saveLayout() {
    makeRoomForTest(false);
    if (laidOut_)
        QSettings().setValue(kLayoutKey, saveState());
}

void Workspace::startFind() {
    QWidget* widget = QApplication::focusWidget();
    while (widget != nullptr && qobject_cast<Pane*>(widget) == nullptr)
        widget = widget->parentWidget();
    (widget != nullptr ? qobject_cast<Pane*>(widget) : diff_)->startFind();
}

} // namespace irscope
