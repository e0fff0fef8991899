#include "views/repro/SizePlot.h"

#include "views/theme/Theme.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace irscope {

SizePlot::SizePlot() {
    setAccessibleName(tr("Size of the input over time"));
    setMinimumHeight(fontMetrics().height() * 8);
    ticks_.setInterval(250);
    connect(&ticks_, &QTimer::timeout, this, [this] {
        seconds_ = static_cast<double>(clock_.elapsed()) / 1000;
        update();
    });
}

void SizePlot::start() {
    points_.clear();
    seconds_ = 0;
    clock_.start();
    ticks_.start();
}

void SizePlot::add(int lines) {
    seconds_ = static_cast<double>(clock_.elapsed()) / 1000;
    points_.emplace_back(points_.empty() ? 0 : seconds_, lines);
    setAccessibleDescription(tr("%L1 lines").arg(lines));
    update();
}

void SizePlot::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.setPen(colors.border);
    painter.setBrush(colors.paper);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    const QRect caption = rect().adjusted(8, 4, -8, -4);
    painter.setPen(colors.faint);
    if (points_.empty()) {
        painter.drawText(caption, Qt::AlignCenter, tr("The input's size will show here."));
        return;
    }
    painter.drawText(caption, Qt::AlignRight,
                     tr("%1 s; lines on a logarithmic scale").arg(static_cast<int>(seconds_)));
    painter.setPen(colors.text);
    painter.drawText(caption, Qt::AlignLeft,
                     tr("%L1 → %L2 lines").arg(points_.front().y()).arg(points_.back().y()));

    const QRectF area = QRectF(rect()).adjusted(1, fontMetrics().height() + 12, -1, -1);
    const auto levelOf = [&](double lines) {
        return area.bottom() -
               area.height() * std::log1p(lines) / std::log1p(std::max(points_.front().y(), 1.0));
    };
    QPainterPath curve({area.left(), levelOf(points_.front().y())});
    for (const QPointF& point : points_) {
        const double x = area.left() + area.width() * point.x() / std::max(seconds_, 1.0);
        curve.lineTo(x, curve.currentPosition().y());
        curve.lineTo(x, levelOf(point.y()));
    }
    curve.lineTo(area.right(), curve.currentPosition().y());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(curve, QPen(colors.accent, 1.5));
    curve.lineTo(area.bottomRight());
    curve.lineTo(area.bottomLeft());
    QColor fill = colors.accent;
    fill.setAlpha(60);
    painter.fillPath(curve, fill);
}

} // namespace irscope
