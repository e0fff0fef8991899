// The half of `DiffView` that deals with the caret: what is under it, and where it can go.
#include "core/diff/Names.h"
#include "core/ir/names/ShortNames.h"
#include "views/diff/DiffView.h"
#include "views/diff/NameLinks.h"
#include "views/theme/Theme.h"

#include <QAction>

namespace irscope {
namespace {

/// How many lines stay in sight above a change that is scrolled to.
constexpr int kLeadingLines = 5;

} // namespace

void DiffView::addActions() {
    for (const int direction : {-1, 1}) {
        QAction* action = addAction(theme::icon(direction < 0 ? "up" : "down"),
                                    direction < 0 ? tr("Previous Hun&k") : tr("Next H&unk"),
                                    Qt::CTRL | (direction < 0 ? Qt::Key_Up : Qt::Key_Down), this,
                                    [this, direction] { goToNextHunk(direction); });
        action->setObjectName(direction < 0 ? "previous-hunk" : "next-hunk");
        action->setToolTip(action->iconText() + " (" + action->shortcut().toString() + ")");
        hunkActions_.at(direction < 0 ? 0 : 1) = action;
    }
    addAction(tr("Go to the Other End of the &Move"), Qt::Key_M, this, &DiffView::goToOtherEnd)
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    QAction* definition = addAction(tr("Go to &Definition"), this, &DiffView::goToDefinition);
    definition->setShortcuts({Qt::Key_F12, Qt::Key_Return});
    definition->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

DiffView::Caret DiffView::caret() const {
    const Side column = activeColumn();
    const int line = activeEditor().caret().line;
    if (line >= layout_.lineCount())
        return {};
    Caret caret{.text = std::string(layout_.recordedTextAt(column, line)),
                .step = layout_.stepAt(column, line)};
    const Diff& diff = layout_.diffAt(line);
    if (std::ranges::any_of(diff.sides, [](const Excerpt& side) {
            return std::ranges::any_of(side.lines, &Excerpt::Line::id);
        }))
        caret.function = layout_.sectionAt(line).symbol();
    if (const Excerpt::Line* shown = layout_.excerptLineAt(column, line);
        shown != nullptr && shown->id != 0 && shown->text.starts_with(' '))
        caret.spot = {.function = caret.function,
                      .step = caret.step,
                      .line = shown->origin,
                      .dialect = diff.sides[layout_.sideAt(column, line)].dialect};
    return caret;
}

QString DiffView::explain(Side column, CodeView::Position at) const {
    if (at.line >= layout_.lineCount())
        return {};
    if (!layout_.isRow(at.line))
        return fullNameOf(layout_.sectionAt(at.line).symbol());
    const std::string_view text = layout_.recordedTextAt(column, at.line);
    const std::uint32_t offset = layout_.recordedOffsetAt(column, at.line, at.column);
    QStringList lines;
    if (explainer_)
        lines << explainer_(text, offset, layout_.stepAt(column, at.line));
    // The ellipsis of a shortened line gives the whole line.
    const std::string_view shown = editors_[column]->lineText(at.line);
    if (shown.substr(std::min<std::size_t>(at.column, shown.size())).starts_with("…") &&
        lines.value(0).isEmpty())
        lines << QString::fromUtf8(text).trimmed().left(2000);
    if (layout_.rowAt(at.line).isMove())
        lines << (layout_.sideAt(column, at.line) == Before ? tr("This line has moved away.")
                                                            : tr("This line has moved here.")) +
                     tr(" M, or a click in the margin, goes to its other end.");
    lines.removeAll(QString());
    return lines.join(u'\n');
}

void DiffView::open(const QString& function) {
    const auto isOfFunction = [&](int line) { return layout_.sectionAt(line).symbol() == function; };
    const auto hunk = std::ranges::find_if(hunks_, isOfFunction, &Hunk::firstLine);
    scrollTo(0);
    if (!hunks_.empty()) {
        goTo(function.isEmpty() || hunk == hunks_.end() ? hunks_.front() : *hunk);
    } else if (const auto row = rowOf(layout_.sections(), function, After, 0)) {
        const int line = layout_.lineShowing(*row, After);
        activeEditor().reveal(line);
        scrollTo(line - 1); // its title
    }
    start_ = {.function = function, .top = topLine(), .caretLine = activeEditor().caret().line};
}

/// Scrolls unless the first change is in sight with the rest of its hunk, or is high up already.
void DiffView::goTo(const Hunk& hunk) {
    const auto& [line, span] = hunk.change;
    const int room = editors_[After]->visibleLineCount();
    int top = topLine();
    if (!isInSight(line) || (!isInSight(hunk.endLine) && line - top > room / 2))
        top = line - std::min(kLeadingLines, room / 3);
    active_ = hunk.column;
    activeEditor().reveal(line, {.begin = span.begin, .end = span.begin});
    scrollTo(top);
    pickedHeight_ = line - topLine();
    Q_EMIT placeChanged();
}

int DiffView::currentHunk() const {
    const int caret = activeEditor().caret().line;
    const int line = isInSight(caret) ? caret : topLine() + editors_[After]->visibleLineCount() / 2;
    return static_cast<int>(std::ranges::upper_bound(hunks_, line, {}, &Hunk::firstLine) - hunks_.begin()) -
           1;
}

/// From below a hunk, the previous one is that hunk. Past the last comes the first again.
void DiffView::goToNextHunk(int direction) {
    const int count = static_cast<int>(hunks_.size());
    if (count == 0)
        return;
    const int current = currentHunk();
    const bool isBelow = current < 0 || activeEditor().caret().line >= hunks_[current].endLine;
    goTo(hunks_[(current + (direction < 0 && isBelow ? 0 : direction) + count) % count]);
    Q_EMIT hunkPicked();
}

bool DiffView::goToOtherEnd() {
    const int line = activeEditor().caret().line;
    if (layout_.excerptLineAt(activeColumn(), line) == nullptr || !layout_.rowAt(line).isMove())
        return false;
    const bool hadFocus = activeEditor().hasFocus();
    reveal({layout_.entryAt(line).section, layout_.rowAt(line).otherEnd},
           layout_.sideAt(activeColumn(), line) == Before ? After : Before, {});
    if (hadFocus)
        activeEditor().setFocus();
    Q_EMIT linePicked();
    return true;
}

/// Returns the row's first line.
int DiffView::uncover(RowAddress row, Side side) {
    if (!layout_.isRow(layout_.lineShowing(row, side))) {
        DiffLayout::Content content = layout_.content();
        content.kept.insert(row);
        change(std::move(content));
    }
    return layout_.lineShowing(row, side);
}

void DiffView::reveal(RowAddress row, Side side, Span span) {
    const int line = uncover(row, side);
    active_ = side;
    // One column shows an unchanged line as it is afterwards, where the span may not fit.
    const auto size = static_cast<std::uint32_t>(layout_.recordedTextAt(activeColumn(), line).size());
    const bool spanFits = layout_.sideAt(activeColumn(), line) == side;
    activeEditor().revealRecorded(line,
                                  spanFits ? span : Span{.end = span.begin == 0 && span.end > 0 ? size : 0});
    alignTo(activeColumn());
    pickedHeight_ = line - topLine();
}

bool DiffView::revealOrigin(const LinePointer& line) {
    const std::optional<RowAddress> row = rowOf(layout_.sections(), line.function, line.side, line.line);
    if (row)
        reveal(*row, line.side,
               {.end = static_cast<std::uint32_t>(
                    layout_.sections()[row->first].diff.textAt(row->second, line.side).size())});
    return row.has_value();
}

void DiffView::showLinesBeforeCaret() {
    const int line = activeEditor().caret().line;
    scrollTo(std::max(line - 2 * activeEditor().visibleLineCount() / 3, 0));
    pickedHeight_ = line - topLine();
}

void DiffView::revealFunction(const QString& function) {
    const std::optional<RowAddress> row = rowOf(layout_.sections(), function, After, 0);
    if (!row || caret().function == function)
        return;
    if (layout_.sections()[row->first].isFolded) {
        DiffLayout::Content content = layout_.content();
        content.opened.emplace(row->first, kWholeSection);
        change(std::move(content));
    }
    open(function);
}

void DiffView::goToDefinition() {
    const CodeView::Position cursor = activeEditor().caret();
    if (cursor.line >= layout_.lineCount())
        return;
    if (const ShownLine shown = layout_.entryAt(cursor.line); shown.kind == ShownLine::Kind::Fold) {
        const int top = topLine();
        DiffLayout::Content content = layout_.content();
        const bool isWhole = shown.rowCount == std::ssize(layout_.diffAt(cursor.line).rows);
        content.opened.emplace(shown.section, isWhole ? kWholeSection : shown.row);
        adopt({std::move(content), options()});
        activeEditor().reveal(cursor.line);
        scrollTo(top);
        return;
    }

    const NameLinks links(layout_, activeColumn(), cursor.line, cursor.column);
    if (const std::optional<NameLinks::Definition> definition = links.definition())
        reveal({definition->section, definition->row}, definition->side, definition->span);
    else if (links.name().starts_with('@'))
        Q_EMIT globalRequested(unescapedName(links.name()));
}

/// Lights the uses of the name under the caret, and the other end of its line's move.
void DiffView::highlightUses(Side column) {
    if (!editors_[column]->hasFocus())
        return;
    active_ = column;
    for (DiffEditor* editor : editors_)
        editor->clear(CodeView::Mark::Use);
    const CodeView::Position cursor = editors_[column]->caret();
    if (layout_.excerptLineAt(column, cursor.line) == nullptr)
        return;
    for (const NameLinks::Use& use : NameLinks(layout_, column, cursor.line, cursor.column).uses())
        editors_[use.column]->markRecorded(use.line, use.span, CodeView::Mark::Use);
    if (const Diff::Row& row = layout_.rowAt(cursor.line); row.isMove()) {
        const Side other = layout_.sideAt(column, cursor.line) == Before ? After : Before;
        const int line = layout_.lineShowing({layout_.entryAt(cursor.line).section, row.otherEnd}, other);
        const auto size = static_cast<std::uint32_t>(layout_.recordedTextAt(columnOf(other), line).size());
        editors_[columnOf(other)]->markRecorded(line, {.end = size}, CodeView::Mark::Use);
    }
}

} // namespace irscope
