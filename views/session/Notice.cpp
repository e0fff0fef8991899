#include "views/session/Notice.h"

#include "views/theme/Theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace irscope {

Notice::Notice() : label_(new QLabel), buttons_(new QHBoxLayout), layout_(new QHBoxLayout(this)) {
    label_->setTextFormat(Qt::PlainText);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1); // a long name must not widen the pane

    auto* buttonRow = new QHBoxLayout;
    buttonRow->addLayout(buttons_);
    buttonRow->addStretch();
    layout_->setContentsMargins(10, 4, 8, 4);
    layout_->addWidget(label_, 1);
    layout_->addLayout(buttonRow);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Notice::present(const QString& text, bool alarming) {
    while (const std::unique_ptr<QLayoutItem> item{buttons_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater(); // its click may be what brought us here
    }
    if (std::exchange(alarming_, alarming) != alarming)
        update();
    label_->setText(text);
    setVisible(!text.isEmpty());
}

void Notice::addButton(const QString& text, const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, action);
    buttons_->addWidget(button);
    // One button fits beside the text.
    layout_->setDirection(buttons_->count() > 1 ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

QString Notice::text() const {
    return label_->text();
}

void Notice::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.fillRect(rect(), alarming_ ? colors.removedLine : colors.heading);
    painter.fillRect(0, 0, 3, height(), alarming_ ? colors.removed : colors.accent);
}

} // namespace irscope
