#include "views/text/ElidedLabel.h"

#include "views/theme/Theme.h"

#include <QPainter>

namespace irscope {
namespace {

constexpr int kMaxCharacters = 1000;

} // namespace

ElidedLabel::ElidedLabel(const QString& name) {
    setAccessibleName(name);
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setContentsMargins(6, 1, 6, 1);
}

void ElidedLabel::setLine(const QString& text) {
    setText(text.left(kMaxCharacters).simplified());
    setToolTip(theme::plainToolTip(this->text()));
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawText(contentsRect(), Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

} // namespace irscope
