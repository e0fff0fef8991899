#include "views/diff/ChangeRuler.h"

#include <QPainter>
#include <QStyleOptionSlider>

namespace irscope {
namespace {

constexpr int kMinBandHeight = 2;
constexpr int kInset = 3;
constexpr int kAlphaOfHandle = 70;

} // namespace

void ChangeRuler::setChanges(std::vector<Band> bands) {
    changes_ = std::move(bands);
    update();
}

void ChangeRuler::setHits(const std::vector<int>& lines) {
    hits_.clear();
    for (const int line : lines)
        hits_.push_back({.firstLine = line, .endLine = line, .color = &theme::Colors::changed});
    update();
}

void ChangeRuler::paintEvent(QPaintEvent* /*event*/) {
    const theme::Colors& colors = theme::colors();
    QPainter painter(this);
    painter.fillRect(rect(), colors.filler);
    const double scale = static_cast<double>(height()) / std::max(maximum() + pageStep(), 1);
    for (const std::vector<Band>* bands : {&changes_, &hits_}) {
        const int inset = bands == &hits_ ? 0 : kInset;
        std::array<QRect, 4> last; // by halves; in a long diff, many bands fall on the same pixels
        for (const Band& band : *bands) {
            const int left = band.halves.testFlag(Qt::LeftEdge) ? inset : width() / 2;
            const int right = band.halves.testFlag(Qt::RightEdge) ? width() - inset : width() / 2;
            const QRect area(left, static_cast<int>(band.firstLine * scale), right - left,
                             std::max(qRound((band.endLine - band.firstLine) * scale), kMinBandHeight));
            if (std::exchange(last.at(band.halves.toInt() / Qt::LeftEdge), area) != area)
                painter.fillRect(area, colors.*band.color);
        }
    }

    // The bands show through the handle.
    QStyleOptionSlider option;
    initStyleOption(&option);
    QColor handle = colors.faint;
    handle.setAlpha(kAlphaOfHandle * (underMouse() ? 2 : 1));
    if (maximum() > minimum())
        painter.fillRect(
            style()->subControlRect(QStyle::CC_ScrollBar, &option, QStyle::SC_ScrollBarSlider, this), handle);
}

} // namespace irscope
