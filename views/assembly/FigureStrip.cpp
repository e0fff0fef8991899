#include "views/assembly/FigureStrip.h"

#include "views/theme/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kGap = 3;
constexpr int kPadding = 5;

/// What comes before the phrase's first number, that number, and the rest.
std::array<QString, 3> piecesOf(const QString& phrase) {
    static const QRegularExpression number(R"(\d+(?:[,.]\d+)*)");
    const QRegularExpressionMatch match = number.match(phrase);
    if (!match.hasMatch())
        return {phrase};
    return {phrase.first(match.capturedStart()), match.captured(), phrase.sliced(match.capturedEnd())};
}

bool countsSpills(const QString& phrase) {
    return phrase.contains("spill") && !piecesOf(phrase)[1].isEmpty();
}

} // namespace

FigureStrip::FigureStrip() {
    setAccessibleName(tr("Kernel figures"));
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void FigureStrip::setPhrases(const QStringList& phrases) {
    phrases_ = phrases;
    setAccessibleDescription(phrases.join(", "));
    setVisible(!phrases.empty());
    updateGeometry();
    update();
}

QFont FigureStrip::fontOf(bool isNumber) const {
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    small.setBold(isNumber);
    return small;
}

std::vector<QRect> FigureStrip::boxesAt(int width) const {
    const QFontMetrics words(fontOf(false));
    const QFontMetrics numbers(fontOf(true));
    std::vector<QRect> boxes;
    QPoint corner(kGap, kGap);
    for (const QString& phrase : phrases_) {
        const auto [prefix, number, rest] = piecesOf(phrase);
        const QSize size(words.horizontalAdvance(prefix) + numbers.horizontalAdvance(number) +
                             words.horizontalAdvance(rest) + 2 * kPadding,
                         words.height() + 2);
        if (corner.x() > kGap && corner.x() + size.width() + kGap > width)
            corner = {kGap, corner.y() + size.height() + kGap};
        boxes.emplace_back(corner, size);
        corner.rx() += size.width() + kGap;
    }
    return boxes;
}

int FigureStrip::heightForWidth(int width) const {
    const std::vector<QRect> boxes = boxesAt(width);
    return boxes.empty() ? 0 : boxes.back().bottom() + 1 + kGap;
}

QSize FigureStrip::sizeHint() const {
    return {1, heightForWidth(width())};
}

void FigureStrip::mousePressEvent(QMouseEvent* event) {
    for (qsizetype index = 0; const QRect& box : boxesAt(width()))
        if (countsSpills(phrases_[index++]) && box.contains(event->pos()))
            Q_EMIT spillsClicked();
}

void FigureStrip::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (qsizetype index = 0; const QRect& box : boxesAt(width())) {
        const QString& phrase = phrases_[index++];
        const std::array<QString, 3> pieces = piecesOf(phrase);
        const bool warns = countsSpills(phrase);
        painter.setPen(warns ? colors.changed : colors.border);
        painter.setBrush(warns ? colors.changedLine : colors.paper);
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
        painter.setPen(colors.text);
        QRect room = box.adjusted(kPadding, 0, 0, 0);
        for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
            painter.setFont(fontOf(piece == 1));
            painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, pieces.at(piece));
            room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(pieces.at(piece)));
        }
    }
}

} // namespace irscope
