#include "views/diff/DiffEditor.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

using Kind = ShownLine::Kind;

} // namespace

DiffEditor::DiffEditor(const QString& name, const DiffLayout& layout, Side column)
    : CodeView(name), layout_(layout), column_(column) {
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    SendScintilla(SCI_SETHSCROLLBAR, 0L);
    SendScintilla(SCI_SETENDATLASTLINE, 0); // so that any line can stay at any height
    setMarginSensitivity(0, true);
}

void DiffEditor::fill(const Notes& notes) {
    styledEntry_ = kNone;
    if (column_ == Before && layout_.isUnified()) {
        if (length() > 0)
            setContent("", plainText());
        return;
    }
    setStyledContent(layout_.text(column_), [this](int line) { return stylesAt(line); });
    SendScintilla(SCI_SETXOFFSET, 0L);
    showNotes(notes);

    for (int line = 0; line < layout_.lineCount(); line = layout_.endLineOf(line)) {
        if (!layout_.isRow(line)) {
            shadeEntry(line, layout_.entryAt(line).kind == Kind::Title ? Shade::Heading : Shade::Filler);
            continue;
        }
        const Side side = layout_.sideAt(column_, line);
        const Diff::Row& row = layout_.rowAt(line);
        if (row.changed)
            shadeEntry(line, row.line[side] == kNone ? Shade::Filler
                             : row.isMove()          ? (side == Before ? Shade::MovedAway : Shade::Moved)
                             : side == Before        ? Shade::Removed
                                                     : Shade::Added);
        for (const Span span : row.marks[side])
            markRecorded(line, span, side == Before ? Mark::Removed : Mark::Added);
    }
}

void DiffEditor::showNotes(const Notes& notes) {
    if (column_ == After || !layout_.isUnified())
        setMargin(marginWith(notes));
}

/// The place that a line has moved away from is only a pointer, so its text is faint.
std::string DiffEditor::stylesAt(int line) {
    if (line >= layout_.lineCount())
        return {};
    if (std::exchange(styledEntry_, layout_.firstLineOf(line)) != layout_.firstLineOf(line)) {
        const std::string text = layout_.shownTextAt(column_, line);
        const Side side = layout_.sideAt(column_, line);
        if (!layout_.isRow(line))
            styles_.assign(text.size(), static_cast<char>(Style::Heading));
        else if (layout_.rowAt(line).isMove() && side == Before)
            styles_.assign(text.size(), static_cast<char>(Style::Comment));
        else
            styles_ = layout_.diffAt(line).sides[side].dialect->stylesOf(text);
    }
    const Span piece = layout_.pieceAt(column_, line);
    return std::string(layout_.indentationAt(column_, line), static_cast<char>(Style::Plain)) +
           styles_.substr(piece.begin, piece.end - piece.begin);
}

Margin DiffEditor::marginWith(const Notes& notes) const {
    Margin margin;
    for (const Note& note : notes) {
        const auto textAt = [this, note](int line) {
            const Excerpt::Line* shown = layout_.excerptLineAt(column_, line);
            return shown != nullptr && line == layout_.firstLineOf(line)
                       ? note.textAt(layout_.entryAt(line).section, layout_.sideAt(column_, line),
                                     shown->origin)
                       : QString();
        };
        // The last character is left free, to keep it apart from the next column.
        margin.push_back({.width = note.width - 1, .isLeftAligned = true, .textAt = textAt});
        margin.push_back({.width = 1, .textAt = [](int) { return QString(); }});
    }
    margin.push_back({.width = layout_.marginWidth() - widthOf(margin),
                      .textAt = [this](int line) { return toQString(layout_.labelAt(column_, line)); }});
    return margin;
}

void DiffEditor::shadeEntry(int line, Shade shade) {
    for (int each = layout_.firstLineOf(line); each < layout_.endLineOf(line); ++each)
        this->shade(each, shade);
}

void DiffEditor::markRecorded(int line, Span span, Mark mark) {
    for (const DiffLayout::Place& place : layout_.placesOfRecorded(column_, line, span))
        this->mark(place.line, place.span, mark);
}

void DiffEditor::revealRecorded(int line, Span span) {
    const Match whole = joined(layout_.placesOfRecorded(column_, line, span));
    reveal(whole.line, whole.span);
}

CodeView::Match DiffEditor::joined(const std::vector<DiffLayout::Place>& places) const {
    const auto& [line, span] = places.front();
    const auto distance = static_cast<std::uint32_t>(startOf(places.back().line) - startOf(line));
    return {.line = line, .span = {.begin = span.begin, .end = distance + places.back().span.end}};
}

std::vector<CodeView::Match> DiffEditor::matchesOf(const Matcher& matcher) const {
    std::vector<Match> matches;
    if (column_ == After || !layout_.isUnified())
        for (int line = 0; line < layout_.lineCount(); line = layout_.endLineOf(line))
            for (const Span span : matcher(layout_.shownTextAt(column_, line)))
                matches.push_back(joined(layout_.placesOfShown(column_, line, span)));
    return matches;
}

QMimeData* DiffEditor::toMimeData(const QByteArray& text, bool rectangular) const {
    if (rectangular || !hasSelectedText())
        return CodeView::toMimeData(text, rectangular);
    const Position first = toPosition(SendScintilla(SCI_GETSELECTIONSTART));
    const Position last = toPosition(SendScintilla(SCI_GETSELECTIONEND));
    return CodeView::toMimeData(
        QByteArray::fromStdString(layout_.copy(column_, first.line, first.column, last.line, last.column)),
        false);
}

} // namespace irscope
