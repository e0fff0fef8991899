#include "views/session/Pane.h"

#include "core/replay/Consent.h"
#include "views/session/Notice.h"

#include <QMessageBox>
#include <QSettings>
#include <QTimer>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

Pane::Pane(Session& session)
    : session_(session), column_(new QVBoxLayout(this)), controls_(new QToolBar), notice_(new Notice) {
    column_->setContentsMargins({});
    column_->setSpacing(0);
    column_->addWidget(controls_);
    column_->addWidget(notice_);
    controls_->setIconSize({16, 16});
    controls_->setObjectName("controls");

    connect(&session, &Session::runReplaced, this, [this] { reset(); });
    connect(&session, &Session::traceChanged, this, &Pane::invalidate);
    connect(&session, &Session::selectionChanged, this, &Pane::invalidate);
}

void Pane::invalidate() {
    stale_ = true;
    catchUp();
}

void Pane::refreshIfStale() {
    // A dock behind another tab counts as visible, but is moved out of the window. `visibleRegion` would not
    // tell: it is empty too where children cover the pane.
    const bool inSight = isVisible() && window()->rect().intersects({mapTo(window(), QPoint()), size()});
    const std::optional<Trace>& trace = session_.trace();
    if (!stale_ || !trace || !inSight)
        return;
    stale_ = false;
    refresh(*trace, session_.selection());
}

void Pane::catchUp() {
    QTimer::singleShot(0, this, &Pane::refreshIfStale);
}

void Pane::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    catchUp();
}

QAction* Pane::addSwitch(const QString& key, const QString& text, const QString& tip, bool initially) {
    auto* action = new QAction(text, this);
    action->setObjectName(key);
    action->setToolTip(tip);
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, initially).toBool());
    connect(action, &QAction::toggled, this, [this, key](bool checked) {
        QSettings().setValue(key, checked);
        invalidate();
    });
    controls_->addAction(action);
    return action;
}

void Pane::offerReplay(const QString& text) {
    notice_->inform(text);
    notice_->addButton(tr("Replay"), [this] {
        if (askForConsent(this, session_))
            session_.allowReplays();
    });
}

bool askForConsent(QWidget* parent, const Session& session) {
    const std::optional<Trace>& trace = session.trace();
    if (!trace || session.mayReplay() || mayReplayUnasked(*trace))
        return true;
    QMessageBox question(QMessageBox::Warning, Pane::tr("Run the compiler?"),
                         Pane::tr("Take care: %1. These can load other programs.\n\nRun it all the same?")
                             .arg(describeRisk(trace->job())),
                         QMessageBox::Yes | QMessageBox::No, parent);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

} // namespace irscope
