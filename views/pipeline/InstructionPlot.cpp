#include "views/pipeline/InstructionPlot.h"

#include "views/theme/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace irscope {

InstructionPlot::InstructionPlot(Session& session) : session_(session) {
    setAccessibleName(tr("Instruction count over the run"));
    setFixedHeight(fontMetrics().height() * 11 / 2);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    connect(&session, &Session::overviewChanged, this, [this] { update(); });
    connect(&session, &Session::selectionChanged, this, [this] { update(); });
}

void InstructionPlot::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.fillRect(rect(), colors.paper);
    painter.fillRect(0, 0, width(), 1, colors.border);
    const auto& overview = session_.overview();
    if (!overview || overview->outline.rows.empty() || !session_.trace())
        return;

    const Outline& outline = overview->outline;
    const int peak = std::ranges::max(outline.rows, {}, &Outline::Row::instructions).instructions;
    const double top = fontMetrics().height() + 8;
    const auto left = [&](int row) {
        return width() * static_cast<double>(row) / static_cast<double>(outline.rows.size());
    };
    const auto level = [&](int row) {
        return height() - (height() - top) * outline.rows[row].instructions / std::max(peak, 1);
    };

    for (std::size_t index = 1; index < outline.stages.size(); index += 2) {
        const Outline::Stage& stage = outline.stages[index];
        painter.fillRect(QRectF(QPointF(left(stage.firstRow), top - 2),
                                QPointF(left(stage.firstRow + stage.rowCount), height())),
                         colors.filler);
    }
    QPainterPath curve(QPointF(-1, height() + 1));
    for (int row = 0; row < std::ssize(outline.rows); ++row) {
        curve.lineTo(left(row), level(row));
        curve.lineTo(left(row + 1), level(row));
    }
    curve.lineTo(width() + 1, height() + 1);
    QColor fill = colors.accent;
    fill.setAlpha(60);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colors.accent);
    painter.setBrush(fill);
    painter.drawPath(curve);

    const QRect caption = rect().adjusted(6, 3, -6, 0);
    painter.setPen(colors.faint);
    painter.drawText(caption, Qt::AlignRight, tr("peak %L1").arg(peak));
    if (const int row = outline.rowAtOrBefore(session_.trace()->timeline(), session_.selection().step);
        row >= 0) {
        const double middle = (left(row) + left(row + 1)) / 2;
        painter.setPen(colors.text);
        painter.setBrush(colors.text);
        painter.drawText(caption, Qt::AlignLeft, tr("%L1 instructions").arg(outline.rows[row].instructions));
        painter.drawLine(QPointF(middle, top - 2), QPointF(middle, height()));
        painter.drawEllipse(QPointF(middle, level(row)), 2.5, 2.5);
    }
}

void InstructionPlot::mouseMoveEvent(QMouseEvent* event) {
    const std::shared_ptr<const Session::Overview> overview = session_.overview();
    if (!overview || overview->outline.rows.empty())
        return;
    const Outline& outline = overview->outline;
    const int count = static_cast<int>(outline.rows.size());
    const int row = std::clamp(static_cast<int>(event->position().x() * count / width()), 0, count - 1);
    const Pass& pass = overview->trace.timeline().passOf(outline.rows[row].step);
    setToolTip(theme::plainToolTip(pass.stage + ": " + pass.key() + u'\n' +
                                   tr("%L1 instructions").arg(outline.rows[row].instructions)));
    if (event->buttons().testFlag(Qt::LeftButton))
        session_.select(outline.select(row, session_.selection()));
}

} // namespace irscope
