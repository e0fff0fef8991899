#include "views/pipeline/Plot.h"

#include "views/theme/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace irscope {

Plot::Plot(Session& session, const QString& name, int lines) : session_(session) {
    setAccessibleName(name);
    setFixedHeight(fontMetrics().height() * lines);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    connect(&session, &Session::selectionChanged, this, [this] { update(); });
}

void Plot::setPoints(std::shared_ptr<const Session::Overview> overview, std::vector<Point> points,
                     const QString& unit) {
    overview_ = std::move(overview);
    points_ = std::move(points);
    unit_ = unit;
    update();
}

QString Plot::describe(int row) const {
    const auto& [value, isEstimate] = points_[row];
    return !value ? tr("%1: not known here").arg(unit_)
                  : (isEstimate ? tr("~%L1 %2, estimated") : tr("%L1 %2")).arg(*value).arg(unit_);
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.fillRect(rect(), colors.paper);
    painter.fillRect(0, 0, width(), 1, colors.border);
    if (points_.empty() || overview_ != session_.overview() || !session_.trace())
        return;

    const Outline& outline = overview_->outline;
    const int peak = std::ranges::max(points_, {}, &Point::value).value.value_or(0);
    const double top = fontMetrics().height() + 8;
    const auto left = [&](int row) {
        return width() * static_cast<double>(row) / static_cast<double>(outline.rows.size());
    };
    const auto level = [&](int row) {
        return height() - (height() - top) * points_[row].value.value_or(0) / std::max(peak, 1);
    };

    for (std::size_t index = 1; index < outline.stages.size(); index += 2) {
        const Outline::Stage& stage = outline.stages[index];
        painter.fillRect(QRectF(QPointF(left(stage.firstRow), top - 2),
                                QPointF(left(stage.firstRow + stage.rowCount), height())),
                         colors.filler);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool isEstimate : {true, false}) {
        QPainterPath curve(QPointF(-1, height() + 1));
        for (int row = 0; row < std::ssize(points_); ++row) {
            const double y =
                points_[row].value && points_[row].isEstimate == isEstimate ? level(row) : height() + 1;
            curve.lineTo(left(row), y);
            curve.lineTo(left(row + 1), y);
        }
        curve.lineTo(width() + 1, height() + 1);
        QColor fill = colors.accent;
        fill.setAlpha(isEstimate ? 20 : 60);
        painter.setPen(QPen(colors.accent, 1, isEstimate ? Qt::DotLine : Qt::SolidLine));
        painter.setBrush(fill);
        painter.drawPath(curve);
    }

    const QRect caption = rect().adjusted(6, 3, -6, 0);
    painter.setPen(colors.faint);
    if (peak > 0)
        painter.drawText(caption, Qt::AlignRight, tr("peak %L1").arg(peak));
    if (const int row = outline.rowAtOrBefore(session_.trace()->timeline(), session_.selection().step);
        row >= 0) {
        const double middle = (left(row) + left(row + 1)) / 2;
        painter.setPen(colors.text);
        painter.setBrush(colors.text);
        painter.drawText(caption, Qt::AlignLeft, describe(row));
        painter.drawLine(QPointF(middle, top - 2), QPointF(middle, height()));
        painter.drawEllipse(QPointF(middle, level(row)), 2.5, 2.5);
    }
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    const std::shared_ptr<const Session::Overview> overview = overview_;
    if (points_.empty() || overview != session_.overview())
        return;
    const Outline& outline = overview->outline;
    const int count = static_cast<int>(outline.rows.size());
    const int row = std::clamp(static_cast<int>(event->position().x() * count / width()), 0, count - 1);
    const Pass& pass = overview->trace.timeline().passOf(outline.rows[row].step);
    setToolTip(theme::plainToolTip(pass.stage + ": " + pass.key() + u'\n' + describe(row)));
    if (event->buttons().testFlag(Qt::LeftButton))
        session_.select(outline.select(row, session_.selection()));
}

} // namespace irscope
