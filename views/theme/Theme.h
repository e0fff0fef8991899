// Colours, fonts and icons, in a light and a dark theme.
#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace irscope::theme {

struct Colors {
    QColor window, paper, text, faint, border, accent, selection;
    QColor heading; ///< behind titles, folds and notices
    QColor filler;  ///< where one side of a diff has no line
    QColor handle;  ///< of a scroll bar
    QColor added, addedLine, addedWord;
    QColor removed, removedLine, removedWord;
    QColor changed, changedLine;
    QColor moved, movedLine, movedAwayLine;
    QColor match; ///< behind what a search found
    QColor opcode, keyword, type, value, global, number, string, metadata;
};

/// Widgets learn of it through a palette change.
void apply(bool dark);
bool isDark();
const Colors& colors();

QFont codeFont();

/// By how many points code is larger than other text. It is a setting, and changes as the theme does.
int codeZoom();
void setCodeZoom(int points);

/// From resources/icons, drawn in one of the theme's colours, whichever theme that is at the time.
QIcon icon(const QString& name, QColor Colors::* color = &Colors::text);

/// Qt reads a tool tip as rich text if it looks like that. This one it shows as it is.
QString plainToolTip(const QString& text);

/// For a menu, a tab or a button, in which `&` would mark the key to press.
inline QString plainCaption(QString text) {
    return text.replace(u'&', "&&");
}

} // namespace irscope::theme
