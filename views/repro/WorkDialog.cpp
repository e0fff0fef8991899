#include "views/repro/WorkDialog.h"

#include "views/session/Notice.h"

#include <QDialogButtonBox>
#include <QEvent>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace irscope {

WorkDialog::WorkDialog(QWidget* parent, const QString& title, const QString& introduction,
                       const QString& verb)
    : QDialog(parent), column_(new QVBoxLayout(this)), settings_(new QWidget),
      form_(new QFormLayout(settings_)), activity_(new QLabel), progress_(new QProgressBar),
      notice_(new Notice) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* heading = new QLabel(introduction);
    heading->setWordWrap(true);
    for (QLabel* label : {heading, activity_})
        label->setTextFormat(Qt::PlainText);
    form_->setContentsMargins({});
    progress_->setRange(0, 0);
    progress_->setFixedHeight(fontMetrics().height() / 2);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    start_ = buttons->addButton(verb, QDialogButtonBox::ActionRole);
    stop_ = buttons->addButton(tr("&Stop"), QDialogButtonBox::ActionRole);

    connect(start_, &QPushButton::clicked, this, &WorkDialog::start);
    connect(stop_, &QPushButton::clicked, this, &WorkDialog::stop);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    for (QWidget* widget : std::initializer_list<QWidget*>{heading, settings_, activity_, progress_, notice_})
        column_->addWidget(widget);
    column_->addStretch();
    column_->addWidget(buttons);
    start_->setDefault(true); // which counts only once the button is in the dialog
    setMinimumWidth(fontMetrics().averageCharWidth() * 88);
    setBusy(false);
}

/// A window does not grow by itself for a text that wraps.
bool WorkDialog::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest)
        resize(width(), std::max(height(), heightForWidth(width())));
    return QDialog::event(event);
}

void WorkDialog::addView(QWidget* view) {
    column_->insertWidget(column_->indexOf(activity_), view, 1);
}

void WorkDialog::setBusy(bool busy) {
    settings_->setEnabled(!busy);
    start_->setEnabled(!busy);
    stop_->setEnabled(busy);
    activity_->setVisible(busy);
    progress_->setVisible(busy);
    activity_->setText(tr("Starting"));
    if (busy) {
        notice_->clear();
        stop_->setFocus();
    }
}

std::function<void(const QString&)> WorkDialog::activityReporter(const std::stop_token& abandoned) {
    return [this, abandoned](const QString& text) {
        LatestJob::post(abandoned, [this, text] { activity_->setText(text); });
    };
}

} // namespace irscope
