#include "views/theme/WidgetStyle.h"

#include "views/theme/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace irscope::theme {
namespace {

class WidgetStyle final : public QProxyStyle {
public:
    WidgetStyle() : QProxyStyle("fusion") {}

    /// Fusion's switches hardly show their state.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element == PE_PanelScrollAreaCorner) {
            painter->fillRect(option->rect, colors().filler);
            return;
        }
        if (element != PE_PanelButtonTool || !option->state.testFlag(State_On)) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option->state.testFlag(State_HasFocus) ? colors().accent : colors().selection);
        painter->setBrush(colors().selection);
        painter->drawRoundedRect(QRectF(option->rect).adjusted(1.5, 1.5, -1.5, -1.5), 3, 3);
        painter->restore();
    }

    /// Fusion's scroll bars, with their gradients, take as long to paint as the text beside them.
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        if (control != CC_ScrollBar) {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
            return;
        }
        painter->fillRect(option->rect, colors().filler);
        const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
        if (bar != nullptr && bar->maximum > bar->minimum)
            painter->fillRect(
                subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3),
                option->state.testFlag(State_MouseOver) ? colors().faint : colors().handle);
    }

    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                         const QWidget* widget) const override {
        if (control != CC_ScrollBar)
            return QProxyStyle::subControlRect(control, option, part, widget);
        if (part == SC_ScrollBarAddLine || part == SC_ScrollBarSubLine)
            return {};
        // With no arrows, their room goes to the rest.
        QStyleOptionSlider longer = *static_cast<const QStyleOptionSlider*>(option);
        const int arrow = pixelMetric(PM_ScrollBarExtent, option, widget);
        const QPoint shift = longer.orientation == Qt::Horizontal ? QPoint(arrow, 0) : QPoint(0, arrow);
        longer.rect.setBottomRight(longer.rect.bottomRight() + 2 * shift);
        return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-shift);
    }
};

} // namespace

void useWidgetStyle() {
    if (dynamic_cast<WidgetStyle*>(QApplication::style()) == nullptr)
        QApplication::setStyle(new WidgetStyle);
}

} // namespace irscope::theme
