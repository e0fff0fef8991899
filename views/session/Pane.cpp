#include "views/session/Pane.h"

#include "views/session/Notice.h"

#include <QSettings>
#include <QTimer>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

Pane::Pane(Session& session)
    : session_(session), column_(new QVBoxLayout(this)), controls_(new QToolBar), notice_(new Notice),
      facts_(session, *notice_, [this] {
          onFactFetched();
          invalidate();
      }) {
    column_->setContentsMargins({});
    column_->setSpacing(0);
    column_->addWidget(controls_);
    column_->addWidget(notice_);
    controls_->setIconSize({16, 16});
    controls_->setObjectName("controls");

    connect(&session, &Session::runReplaced, this, [this] {
        facts_.reset();
        reset();
    });
    connect(&session, &Session::traceChanged, this, &Pane::invalidate);
    connect(&session, &Session::selectionChanged, this, &Pane::invalidate);
}

void Pane::invalidate() {
    stale_ = true;
    catchUp();
}

void Pane::refreshIfStale() {
    const std::optional<Trace>& trace = session_.trace();
    if (!stale_ || !trace || !isInSight(*this))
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

} // namespace irscope
