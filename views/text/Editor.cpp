#include "views/text/Editor.h"

#include "views/theme/Theme.h"

#include <QKeyEvent>

namespace irscope {
namespace {

constexpr int kSignMargin = 1;
constexpr int kFirstSignMarker = 16;

int markerOf(Editor::Sign sign) {
    return kFirstSignMarker + static_cast<int>(sign);
}

} // namespace

Editor::Editor(const QString& name) : CodeView(name) {
    setReadOnly(false);
    SendScintilla(SCI_SETUNDOCOLLECTION, 1);
    setAutoIndent(true);

    setMarginMarkerMask(kSignMargin, 0b111 << kFirstSignMarker);
    applyTheme();
}

void Editor::applyTheme() {
    const int size = fontMetrics().height() * 4 / 5;
    setMarginWidth(kSignMargin, size + 4);
    const auto define = [&](Sign sign, const QIcon& icon) {
        // Scintilla would misplace an image made for a scaled screen.
        markerDefine(icon.pixmap(QSize(size, size), /*devicePixelRatio=*/1).toImage(), markerOf(sign));
    };
    define(Sign::Passed, theme::icon("passed", &theme::Colors::added));
    define(Sign::Failed, theme::icon("failed", &theme::Colors::removed));
    define(Sign::Unknown, theme::icon("unchanged", &theme::Colors::faint));
}

void Editor::load(std::string_view text, const Dialect& dialect) {
    if (text != content()) {
        const Position place = caret();
        const int top = firstVisibleLine();
        setContent({}, dialect);
        setReadOnly(false);
        SendScintilla(SCI_APPENDTEXT, static_cast<uintptr_t>(text.size()), std::string(text).c_str());
        SendScintilla(SCI_EMPTYUNDOBUFFER);
        setEolMode(text.find("\r\n") != std::string_view::npos ? EolWindows : EolUnix);
        setMarginWidth(0, QString::number(lines() * 100));
        SendScintilla(SCI_GOTOLINE, place.line);
        setFirstVisibleLine(top);
        Q_EMIT contentChanged();
    }
    setModified(false);
}

void Editor::sign(int line, Sign sign) {
    SendScintilla(SCI_MARKERADD, line, markerOf(sign));
    if (sign != Sign::Unknown)
        shade(line, sign == Sign::Passed ? Shade::Added : Shade::Removed);
}

void Editor::clearFindings() {
    markerDeleteAll();
    clearAnnotations();
}

bool Editor::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save)) {
        event->accept();
        return true;
    }
    const bool handled = CodeView::event(event);
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
    return handled;
}

void Editor::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Save)) {
        Q_EMIT saveRequested();
        return;
    }
    const std::size_t before = qHash(QByteArrayView(content()));
    CodeView::keyPressEvent(event);
    if (qHash(QByteArrayView(content())) != before)
        Q_EMIT contentChanged();
}

} // namespace irscope
