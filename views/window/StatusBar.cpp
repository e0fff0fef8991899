#include "views/window/StatusBar.h"

#include "core/analysis/StepReport.h"
#include "views/text/Readout.h"
#include "views/theme/Theme.h"
#include "views/window/SelfCheckButton.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QToolButton>

namespace irscope {

StatusBar::StatusBar(Session& session, const QList<QAction*>& tools)
    : session_(session), position_(new Readout), busy_(new QProgressBar), choice_(new QLabel),
      tools_(new QWidget) {
    choice_->setTextFormat(Qt::PlainText);
    choice_->setContentsMargins(4, 0, 4, 0);
    choice_->setMinimumWidth(1);
    choice_->setObjectName("choice");
    busy_->setRange(0, 0);
    busy_->setFixedSize(70, fontMetrics().height() * 2 / 3);
    auto* row = new QHBoxLayout(tools_);
    row->setContentsMargins({});
    row->setSpacing(0);
    auto* others = new QMenu(tr("More"), this);
    for (QAction* tool : tools + QList{others->menuAction()}) {
        if (tool->priority() == QAction::LowPriority) {
            others->addAction(tool);
            continue;
        }
        auto* button = new QToolButton;
        button->setDefaultAction(tool);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
    }
    setSizeGripEnabled(false);
    addWidget(position_, 1);
    addPermanentWidget(busy_);
    addPermanentWidget(choice_);
    auto* selfCheck = new SelfCheckButton(session);
    addPermanentWidget(selfCheck);
    selfCheck->hide();
    addPermanentWidget(tools_);

    connect(&session, &Session::traceChanged, this, &StatusBar::follow);
    connect(&session, &Session::selectionChanged, this, [this] {
        if (!currentMessage().isEmpty()) // clearing paints at once
            clearMessage();
        follow();
    });
    connect(&session, &Session::activityChanged, this, [this](const QString& activity) {
        activity_ = activity;
        follow();
    });
    follow();
}

void StatusBar::follow() {
    QStringList position;
    if (const std::optional<Trace>& trace = session_.trace()) {
        const Timeline& timeline = trace->timeline();
        const Selection& selection = session_.selection();
        position << tr("step %L1 of %L2").arg(selection.step).arg(timeline.stepCount() - 1)
                 << timeline.passOf(selection.step).stage;
        const QString choice =
            describeChoice(*trace) +
            (trace->job().plan.reason.isEmpty() ? "" : " (" + trace->job().plan.reason + ")");
        choice_->setText(session_.isRecording() ? choice : choice + " · " + describeOutcome(trace->run()));
    }
    choice_->setToolTip(theme::plainToolTip(choice_->text()));
    tools_->setVisible(session_.trace().has_value());
    if (!session_.trace())
        choice_->clear();
    if (!activity_.isEmpty())
        position << activity_;
    position_->label().setText(position.join(" · "));
    busy_->setVisible(!activity_.isEmpty());
}

} // namespace irscope
