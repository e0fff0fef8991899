#include "views/text/CodeView.h"

#include "core/support/Text.h"
#include "views/theme/Theme.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QScrollBar>
#include <QToolTip>
#include <Qsci/qscicommandset.h>

namespace irscope {
namespace {

constexpr int kErrorStyle = 60;
constexpr std::size_t kMaxColumns = 1 << 20;
constexpr int kWordsToKeepMeasured = 8192;

int indicatorOf(CodeView::Mark mark) {
    return QsciScintillaBase::INDIC_CONTAINER + static_cast<int>(mark);
}

} // namespace

CodeView::CodeView(const QString& name) : lexer_(new Lexer(this)) {
    setAccessibleName(name);
    setUtf8(true);
    setReadOnly(true);
    setLexer(lexer_);
    setFrameShape(QFrame::NoFrame);
    setAcceptDrops(false); // so that files dropped here reach the window
    setTabWidth(8);
    setScrollWidthTracking(true);
    setMarginWidth(1, 4);
    setMarginMarkerMask(1, 0);
    setCaretLineVisible(true);
    setCaretLineFrameWidth(1);
    setAnnotationDisplay(AnnotationStandard);
    SendScintilla(SCI_SETUNDOCOLLECTION, 0);
    SendScintilla(SCI_SETMODEVENTMASK, 0);
    SendScintilla(SCI_SETPOSITIONCACHE, kWordsToKeepMeasured);
    SendScintilla(SCI_SETLAYOUTCACHE, SC_CACHE_PAGE);
    SendScintilla(SCI_CLEARCMDKEY, SCK_TAB);    // moves the focus instead
    SendScintilla(SCI_CLEARCMDKEY, SCK_ESCAPE); // closes a dialog instead
    for (const QsciCommand::Command zoom : {QsciCommand::ZoomIn, QsciCommand::ZoomOut})
        standardCommands()->find(zoom)->setKey(0); // all code zooms together
    for (int shade = 0; shade <= static_cast<int>(Shade::Linked); ++shade)
        markerDefine(Background, shade);
    for (const Mark mark : {Mark::Added, Mark::Removed, Mark::Use, Mark::Match}) {
        indicatorDefine(FullBoxIndicator, indicatorOf(mark));
        setIndicatorDrawUnder(true, indicatorOf(mark));
    }
    for (const QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()})
        connect(bar, &QScrollBar::valueChanged, this, &CodeView::prepareLinesInSight);
    applyTheme();
}

void CodeView::applyTheme() {
    const theme::Colors& colors = theme::colors();
    lexer_->applyTheme();
    characterWidth_ = QFontMetricsF(theme::codeFont()).horizontalAdvance(u'x');
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, colors.paper);
    setMarginsFont(theme::codeFont());
    if (!marginSample_.isEmpty())
        setMarginWidth(0, marginSample_);
    setMarginsBackgroundColor(colors.paper);
    setMarginsForegroundColor(colors.faint);
    setCaretForegroundColor(colors.text);
    setCaretLineBackgroundColor(colors.border);
    setSelectionBackgroundColor(colors.selection);
    resetSelectionForegroundColor();
    SendScintilla(SCI_STYLESETFONT, static_cast<uintptr_t>(kErrorStyle),
                  theme::codeFont().family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZE, kErrorStyle, static_cast<long>(theme::codeFont().pointSize()));
    SendScintilla(SCI_STYLESETFORE, kErrorStyle, colors.removed);
    SendScintilla(SCI_STYLESETBACK, kErrorStyle, colors.paper);

    using enum Shade;
    for (const auto& [shade, color] : {std::pair(Heading, colors.heading),
                                       {Filler, colors.filler},
                                       {Added, colors.addedLine},
                                       {Removed, colors.removedLine},
                                       {Changed, colors.changedLine},
                                       {Moved, colors.movedLine},
                                       {MovedAway, colors.movedAwayLine},
                                       {Linked, colors.selection}})
        setMarkerBackgroundColor(color, static_cast<int>(shade));
    for (const auto& [mark, color] : {std::pair(Mark::Added, colors.addedWord),
                                      {Mark::Removed, colors.removedWord},
                                      {Mark::Use, colors.selection},
                                      {Mark::Match, colors.match}}) {
        setIndicatorForegroundColor(color, indicatorOf(mark));
        setIndicatorOutlineColor(mark == Mark::Use ? colors.accent : color, indicatorOf(mark));
    }
}

void CodeView::setContent(std::string_view text, const Dialect& dialect) {
    setContent(text, [&dialect](int) { return &dialect; });
}

void CodeView::setContent(std::string_view text, Lexer::DialectOfLine dialects) {
    lexer_->setDialects(std::move(dialects));
    lexer_->setStyler({});
    replaceText(text);
}

void CodeView::setStyledContent(std::string_view text, Lexer::Styler styler) {
    lexer_->setStyler(std::move(styler));
    replaceText(text);
}

void CodeView::replaceText(std::string_view text) {
    // Scintilla would end a line at a carriage return too, and count lines differently from everyone else.
    std::string bytes(text.ends_with('\n') ? text.substr(0, text.size() - 1) : text);
    std::ranges::replace(bytes, '\r', ' ');

    margin_.clear();
    setReadOnly(false);
    SendScintilla(SCI_CLEARALL);
    markerDeleteAll();
    clearMarginText();
    SendScintilla(SCI_APPENDTEXT, static_cast<uintptr_t>(bytes.size()), bytes.c_str());
    setReadOnly(true);
    // Left to find this out while it paints, Scintilla would paint again.
    std::size_t longest = 0;
    for (const std::string_view line : splitLines(bytes))
        longest = std::max(longest, line.size());
    setScrollWidth(
        static_cast<int>(static_cast<double>(std::min(longest, kMaxColumns) + 1) * characterWidth_));
    if (marginType(0) == NumberMargin)
        fitMargin(static_cast<int>(std::to_string(lines()).size()));
    Q_EMIT contentChanged();
}

void CodeView::setMargin(Margin margin) {
    margin_ = std::move(margin);
    labelled_.assign(lines(), false);
    if (marginType(0) == NumberMargin) // setting it makes Scintilla forget all that it has measured
        setMarginType(0, TextMarginRightJustified);
    fitMargin(widthOf(margin_));
    prepareLinesInSight();
}

void CodeView::numberLines() {
    margin_.clear();
    setMarginType(0, NumberMargin);
    fitMargin(static_cast<int>(std::to_string(lines()).size()) + 1);
}

void CodeView::fitMargin(int columns) {
    marginSample_ = QString(std::max(columns, 2) + 1, u'9');
    setMarginWidth(0, marginSample_);
}

void CodeView::hideMargin() {
    marginSample_.clear();
    setMarginWidth(0, 0);
}

/// Only the visible lines are prepared, because a text may have 100,000. A style or a label that is first set
/// while painting costs a second frame.
void CodeView::prepareLinesInSight() {
    if (isReadOnly())
        lexer_->styleLinesInSight();
    const int end = !margin_.empty() ? std::min({firstVisibleLine() + visibleLineCount() + 2, lines(),
                                                 static_cast<int>(labelled_.size())})
                                     : 0;
    for (int line = firstVisibleLine(); line < end; ++line) {
        if (labelled_[line])
            continue;
        labelled_[line] = true;
        SendScintilla(SCI_MARGINSETTEXT, static_cast<uintptr_t>(line),
                      marginTextAt(margin_, line).toUtf8().constData());
        SendScintilla(SCI_MARGINSETSTYLE, line, STYLE_LINENUMBER);
    }
}

void CodeView::paintEvent(QPaintEvent* event) {
    prepareLinesInSight();
    QsciScintilla::paintEvent(event);
}

void CodeView::shade(int line, Shade shade) {
    SendScintilla(SCI_MARKERADD, line, static_cast<int>(shade));
}

void CodeView::clear(Shade shade) {
    markerDeleteAll(static_cast<int>(shade));
}

bool CodeView::hasShade(int line, Shade shade) const {
    return (markersAtLine(line) >> static_cast<int>(shade) & 1) != 0;
}

void CodeView::mark(int line, Span span, Mark mark) {
    SendScintilla(SCI_SETINDICATORCURRENT, indicatorOf(mark));
    SendScintilla(SCI_INDICATORFILLRANGE, startOf(line) + span.begin,
                  static_cast<long>(span.end - span.begin));
}

void CodeView::clear(Mark mark) {
    SendScintilla(SCI_SETINDICATORCURRENT, indicatorOf(mark));
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
}

void CodeView::annotateError(int line, const QString& message) {
    annotate(line, message.isEmpty() ? " " : "  ↑ " + message, kErrorStyle);
}

long CodeView::startOf(int line) const {
    return SendScintilla(SCI_POSITIONFROMLINE, line);
}

std::string_view CodeView::content() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

std::string_view CodeView::lineText(int line) const {
    return content().substr(startOf(line), SendScintilla(SCI_GETLINEENDPOSITION, line) - startOf(line));
}

CodeView::Position CodeView::toPosition(long offset) const {
    const int line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, offset));
    return {.line = line, .column = static_cast<int>(offset - startOf(line))};
}

CodeView::Position CodeView::caret() const {
    return toPosition(SendScintilla(SCI_GETCURRENTPOS));
}

int CodeView::visibleLineCount() const {
    return static_cast<int>(SendScintilla(SCI_LINESONSCREEN));
}

std::vector<CodeView::Match> CodeView::matchesOf(const Matcher& matcher) const {
    std::vector<Match> matches;
    for (int line = 0; const std::string_view text : splitLines(content())) {
        for (const Span span : matcher(text))
            matches.push_back({.line = line, .span = span});
        ++line;
    }
    return matches;
}

void CodeView::reveal(int line, Span span) {
    if (line < firstVisibleLine() || line >= firstVisibleLine() + visibleLineCount())
        setFirstVisibleLine(std::max(line - visibleLineCount() / 2, 0));
    // With the caret at its start, or a long span would scroll the view to its end.
    const long begin = startOf(line) + span.begin;
    const long end = startOf(line) + span.end;
    SendScintilla(SCI_SETSEL, end, begin);
    scrollToShow(begin, end);
}

/// Scintilla knows where the caret is only once the lexer has reached it.
void CodeView::scrollToShow(long caret, long end) {
    prepareLinesInSight();
    SendScintilla(SCI_SCROLLRANGE, end, caret);
}

void CodeView::changeEvent(QEvent* event) {
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
}

void CodeView::contextMenuEvent(QContextMenuEvent* event) {
    if (!hasSelectedText() && event->reason() == QContextMenuEvent::Mouse)
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_POSITIONFROMPOINT, event->x(), event->y()));
    QMenu menu;
    menu.addAction(tr("&Copy"), this, &CodeView::copy)->setEnabled(hasSelectedText());
    menu.addAction(tr("Select &All"), this, [this] { selectAll(); });
    menu.addSeparator();
    Q_EMIT menuRequested(menu);
    menu.exec(event->globalPos());
}

void CodeView::mouseReleaseEvent(QMouseEvent* event) {
    QsciScintilla::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton || hasSelectedText())
        return;
    Q_EMIT caretMoved(caret().line);
    Q_EMIT clicked(caret(), event->modifiers());
}

void CodeView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier)) {
        QsciScintilla::wheelEvent(event);
        return;
    }
    wheelTurned_ += event->angleDelta().y();
    if (const int notches = wheelTurned_ / QWheelEvent::DefaultDeltasPerStep; notches != 0) {
        wheelTurned_ = 0;
        theme::setCodeZoom(theme::codeZoom() + notches);
    }
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    const Position before = caret();
    QsciScintilla::keyPressEvent(event);
    if (const long position = SendScintilla(SCI_GETCURRENTPOS); caret().column > before.column)
        scrollToShow(position, position);
    if (caret().line != before.line)
        Q_EMIT caretMoved(caret().line);
}

bool CodeView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !explainer_)
        return QsciScintilla::viewportEvent(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const long offset = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, help.x(), help.y());
    QToolTip::showText(help.globalPos(),
                       offset < 0 ? QString() : theme::plainToolTip(explainer_(toPosition(offset))), this);
    return true;
}

} // namespace irscope
