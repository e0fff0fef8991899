#include "views/text/Margin.h"

namespace irscope {

int widthOf(const Margin& margin) {
    int width = 0;
    for (const MarginColumn& column : margin)
        width += column.width;
    return width;
}

QString marginTextAt(const Margin& margin, int line) {
    QString joined;
    for (const MarginColumn& column : margin) {
        QString text = column.textAt(line);
        if (text.size() > column.width)
            text = text.first(std::max(column.width - 1, 0)) + u'…';
        joined += column.isLeftAligned ? text.leftJustified(column.width) : text.rightJustified(column.width);
    }
    return joined;
}

} // namespace irscope
