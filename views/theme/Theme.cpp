#include "views/theme/Theme.h"

#include "views/theme/WidgetStyle.h"

#include <QApplication>
#include <QFontDatabase>
#include <QSettings>
#include <QToolTip>

namespace irscope::theme {
namespace {

constexpr const char* kZoomKey = "window/codeZoom";
constexpr int kMinZoom = -3;
constexpr int kMaxZoom = 16;

// clang-format off
constexpr Colors kLight{
    .window{0xf2, 0xf3, 0xf5}, .paper{0xff, 0xff, 0xff}, .text{0x1d, 0x23, 0x2b}, .faint{0x66, 0x6f, 0x7b},
    .border{0xcf, 0xd4, 0xdb}, .accent{0x1f, 0x66, 0xc9}, .selection{0xc6, 0xdd, 0xfb},
    .heading{0xe6, 0xee, 0xf9}, .filler{0xf1, 0xf2, 0xf4}, .handle{0xa9, 0xb0, 0xba},
    .added{0x17, 0x7a, 0x3a}, .addedLine{0xe4, 0xf7, 0xe8}, .addedWord{0xa4, 0xe6, 0xb4},
    .removed{0xbf, 0x26, 0x30}, .removedLine{0xfd, 0xe9, 0xe9}, .removedWord{0xf8, 0xb9, 0xb9},
    .changed{0x96, 0x62, 0x00}, .changedLine{0xfd, 0xf3, 0xd6},
    .moved{0x6b, 0x46, 0xc1}, .movedLine{0xe9, 0xe2, 0xfb}, .movedAwayLine{0xf7, 0xf4, 0xfd},
    .match{0xff, 0xdd, 0x66},
    .opcode{0x0b, 0x4f, 0xa8}, .keyword{0x5b, 0x64, 0x70}, .type{0x0c, 0x72, 0x72}, .value{0x1d, 0x23, 0x2b},
    .global{0x7a, 0x35, 0xb0}, .number{0xa6, 0x4b, 0x00}, .string{0x2e, 0x6f, 0x1f}, .metadata{0x8a, 0x5a, 0x78}};

constexpr Colors kDark{
    .window{0x25, 0x29, 0x30}, .paper{0x1a, 0x1d, 0x23}, .text{0xdc, 0xe1, 0xe8}, .faint{0x8e, 0x97, 0xa4},
    .border{0x3c, 0x42, 0x4c}, .accent{0x62, 0xa5, 0xf7}, .selection{0x2c, 0x49, 0x70},
    .heading{0x24, 0x30, 0x42}, .filler{0x21, 0x24, 0x2a}, .handle{0x56, 0x5e, 0x6b},
    .added{0x63, 0xcf, 0x86}, .addedLine{0x1b, 0x31, 0x25}, .addedWord{0x22, 0x5c, 0x38},
    .removed{0xf5, 0x83, 0x88}, .removedLine{0x39, 0x21, 0x25}, .removedWord{0x72, 0x2c, 0x33},
    .changed{0xe6, 0xb8, 0x55}, .changedLine{0x38, 0x31, 0x1c},
    .moved{0xb7, 0x9c, 0xf8}, .movedLine{0x33, 0x2b, 0x52}, .movedAwayLine{0x22, 0x20, 0x30},
    .match{0x74, 0x5c, 0x10},
    .opcode{0x7d, 0xb7, 0xff}, .keyword{0xa0, 0xa9, 0xb6}, .type{0x5f, 0xcf, 0xc8}, .value{0xdc, 0xe1, 0xe8},
    .global{0xcf, 0xa2, 0xf7}, .number{0xf2, 0xab, 0x6e}, .string{0x9f, 0xd4, 0x86}, .metadata{0xd2, 0x9f, 0xbf}};
// clang-format on

/// Kerning and ligatures would take a sixth of each frame. Scripts that need shaping still get it.
QFont unshaped(QFont font) {
    font.setStyleStrategy(static_cast<QFont::StyleStrategy>(font.styleStrategy() | QFont::PreferNoShaping));
    return font;
}

} // namespace

void apply(bool dark) {
    const Colors& theme = dark ? kDark : kLight;
    QPalette palette(dark ? theme.window.lighter(125) : theme.window, theme.window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                           QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    palette.setColor(QPalette::Base, theme.paper);
    palette.setColor(QPalette::AlternateBase, theme.filler);
    palette.setColor(QPalette::ToolTipBase, theme.paper);
    palette.setColor(QPalette::PlaceholderText, theme.faint);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::Link, theme.accent);

    useWidgetStyle();
    if (const QFont font = unshaped(QApplication::font()); font != QApplication::font())
        QApplication::setFont(font);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

bool isDark() {
    return QApplication::palette().color(QPalette::Base).lightness() < 128;
}

const Colors& colors() {
    return isDark() ? kDark : kLight;
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF() + codeZoom());
    return unshaped(font);
}

int codeZoom() {
    return std::clamp(QSettings().value(kZoomKey).toInt(), kMinZoom, kMaxZoom);
}

void setCodeZoom(int points) {
    QSettings().setValue(kZoomKey, std::clamp(points, kMinZoom, kMaxZoom));
    QEvent change(QEvent::PaletteChange);
    for (QWidget* widget : QApplication::allWidgets())
        QApplication::sendEvent(widget, &change);
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace irscope::theme
