#include "views/diff/DiffView.h"

#include "core/Text.h"
#include "core/diff/Names.h"
#include "views/diff/NameLinks.h"

#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QVBoxLayout>

#include <ranges>

namespace irscope {
namespace {

using Kind = ShownLine::Kind;
using Shade = CodeView::Shade;

constexpr int kNoteWidth = 16;

Syntax syntaxOf(const Excerpt& excerpt) {
    if (excerpt.dialect != Dialect::Plain)
        return excerpt.dialect == Dialect::Ir ? Syntax::Ir : Syntax::Mir;
    const auto start = excerpt.lines | std::views::take(50);
    const bool isSpirv = std::ranges::any_of(
        start, [](const Excerpt::Line& line) { return contains(line.text, "OpCapability"); });
    return isSpirv ? Syntax::SemicolonAssembly : Syntax::OpenClC;
}

/// Where all is new, or nothing is, a second column would show nothing of its own.
bool needsOneColumn(const std::vector<Section>& sections) {
    return std::ranges::all_of(sections, [](const Section& section) {
        return section.diff.empty() || section.diff.sides[Before].lines.empty();
    });
}

} // namespace

DiffView::DiffView(const QString& beforeName, const QString& afterName)
    : editors_{new CodeView(beforeName), new CodeView(afterName)}, captions_{new QLabel, new QLabel},
      columns_{new QWidget, new QWidget} {
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    for (const Side side : {Before, After}) {
        CodeView* editor = editors_[side];
        captions_[side]->setTextFormat(Qt::PlainText);
        captions_[side]->setContentsMargins(6, 3, 6, 3);
        captions_[side]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* column = new QVBoxLayout(columns_[side]);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(captions_[side]);
        column->addWidget(editor);
        splitter->addWidget(columns_[side]);

        // With a scroll bar under only one of them, the two would not end at the same line.
        editor->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
        connect(editor, &CodeView::SCN_UPDATEUI, this, [this, side](int what) {
            if ((what & (CodeView::SC_UPDATE_V_SCROLL | CodeView::SC_UPDATE_H_SCROLL)) != 0)
                alignTo(side);
        });
        connect(editor, &CodeView::menuRequested, this, [this](QMenu& menu) { menu.addActions(actions()); });
        connect(editor, &CodeView::cursorPositionChanged, this, [this, side] { highlightUses(side); });
        connect(editor, &CodeView::caretMoved, this, [this, side](int line) {
            active_ = side;
            pickedHeight_ = line - editors_[side]->firstVisibleLine();
            Q_EMIT linePicked();
        });
        editor->SendScintilla(CodeView::SCI_SETENDATLASTLINE, 0); // so that any line can stay at any height
        editor->setMarginSensitivity(0, true);
        connect(editor, &CodeView::marginClicked, this, [this, side](int, int line) {
            editors_[side]->reveal(line);
            active_ = side;
            Q_EMIT marginClicked();
        });
        connect(editor, &CodeView::clicked, this,
                [this, side](CodeView::Position position, Qt::KeyboardModifiers modifiers) {
                    onClick(side, position, modifiers);
                });
    }
    editors_[Before]->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    splitter->setSizes({10'000, 10'000});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
    setFocusProxy(editors_[After]);
}

void DiffView::alignTo(Side leader) {
    if (isSingleColumn())
        return;
    CodeView& follower = *editors_[leader == Before ? After : Before];
    follower.setFirstVisibleLine(editors_[leader]->firstVisibleLine());
    const long offset = editors_[leader]->SendScintilla(CodeView::SCI_GETXOFFSET);
    if (offset != follower.SendScintilla(CodeView::SCI_GETXOFFSET))
        follower.SendScintilla(CodeView::SCI_SETXOFFSET, offset);
}

void DiffView::scrollTo(int top) {
    for (CodeView* editor : editors_)
        editor->setFirstVisibleLine(std::max(top, 0));
}

void DiffView::setCaptions(const QString& before, const QString& after) {
    captions_[Before]->setText(before);
    captions_[After]->setText(after);
}

void DiffView::setSections(Sections sections, bool titles, const std::optional<LinePointer>& followed) {
    patches_.setSource([sections](const std::stop_token&) { return *sections; });
    keepingPlace([&] {
        layout_.lines.clear();
        layout_.sections = std::move(sections);
        layout_.folding.titles = titles;
        layout_.folding.opened.clear();
        layout_.folding.kept =
            followed ? layout_.rowOf(followed->function, followed->side, followed->line) : std::nullopt;
    });
    if (const std::optional<std::pair<int, int>> kept = layout_.folding.kept; kept && followed) {
        const int line = layout_.lineShowing(kept->first, kept->second, followed->side);
        active_ = isSingleColumn() ? After : followed->side;
        editors_[active_]->reveal(line,
                                  {.end = static_cast<std::uint32_t>(layout_.textAt(active_, line).size())});
        scrollTo(line - pickedHeight_);
    } else {
        scrollToChangedWords();
    }
}

/// Where all that changed in sight lies beyond the right edge, as in a long header, the lines would look
/// equal.
void DiffView::scrollToChangedWords() {
    CodeView& editor = *editors_[After];
    const long offset = editor.SendScintilla(CodeView::SCI_GETXOFFSET);
    if (offset != ownOffset_)
        return;
    const double leftmost = layout_.leftmostChange(editor.firstVisibleLine(), editor.visibleLineCount()) *
                            editor.characterWidth();
    const int room = editor.viewport()->width() - editor.marginWidth(0);
    const bool isHidden = leftmost > room * 0.9;
    ownOffset_ = isHidden ? static_cast<long>(leftmost) - room / 4 : 0;
    for (CodeView* each : editors_) {
        each->setScrollWidth(
            std::max(each->scrollWidth(), static_cast<int>(ownOffset_) + 2 * room * (isHidden ? 1 : 0)));
        each->SendScintilla(CodeView::SCI_SETXOFFSET, ownOffset_);
    }
}

void DiffView::setExplainer(const Explainer& explainer) {
    for (const Side side : {Before, After})
        editors_[side]->setExplainer([=, this](CodeView::Position at) {
            return at.line < layout_.lineCount()
                       ? explainer(layout_.textAt(side, at.line), at.column, layout_.stepAt(side, at.line))
                       : QString();
        });
}

bool DiffView::revealOrigin(const QString& function, Side side, int origin) {
    const std::optional<std::pair<int, int>> place = layout_.rowOf(function, side, origin);
    if (place && !sections()[place->first].diff.rows.empty())
        reveal(place->first, place->second, side,
               {.end = static_cast<std::uint32_t>(
                    sections()[place->first].diff.textAt(place->second, side).size())});
    return place.has_value();
}

void DiffView::showOffence(const QString& function, int origin, const QString& message) {
    if (!revealOrigin(function, After, origin))
        return;
    const int line = editors_[After]->caret().line;
    editors_[After]->annotateError(line, message);
    editors_[Before]->annotateError(line, {}); // so that the columns stay level
}

void DiffView::setLayoutOptions(bool unified, bool folded) {
    if (unified == wantsUnified_ && folded == layout_.folding.folded)
        return;
    keepingPlace([&] {
        wantsUnified_ = unified;
        layout_.folding.folded = folded;
    });
}

void DiffView::keepingPlace(const std::function<void()>& change) {
    const std::vector<DiffLayout::Anchor> inSight =
        layout_.anchors(editors_[After]->firstVisibleLine(), editors_[After]->visibleLineCount());
    change();
    layOut();
    if (const std::optional<int> top = layout_.topFor(inSight))
        scrollTo(*top);
}

void DiffView::layOut() {
    layout_.folding.unified = wantsUnified_ || needsOneColumn(sections());
    layout_.lines = layout_.folding.layOut(sections());
    numberWidth_ = 1;
    for (const Section& section : sections())
        numberWidth_ =
            std::max(numberWidth_, static_cast<int>(std::to_string(section.diff.rows.size()).size()));

    const long scrolledRight = editors_[After]->SendScintilla(CodeView::SCI_GETXOFFSET);
    if (isSingleColumn() && editors_[Before]->hasFocus())
        editors_[After]->setFocus();
    columns_[Before]->setHidden(isSingleColumn());
    if (isSingleColumn())
        editors_[Before]->setContent("", Syntax::None);
    else
        fill(Before);
    fill(After);
    for (CodeView* editor : editors_)
        editor->SendScintilla(CodeView::SCI_SETXOFFSET, scrolledRight);
}

std::string DiffView::marginAt(Side editor, int line) const {
    const Excerpt::Line* shown = layout_.excerptLineAt(editor, line);
    if (shown == nullptr || !annotator_)
        return layout_.labelAt(editor, line);
    const QString note = annotator_(layout_.lines[line].section, layout_.sideAt(editor, line), shown->origin);
    const QString label = QString::fromStdString(layout_.labelAt(editor, line));
    const QString fitted = note.size() > kNoteWidth ? note.first(kNoteWidth - 4) + u'…' + note.last(3) : note;
    return (fitted.leftJustified(kNoteWidth) + label.rightJustified(numberWidth_ + 2)).toStdString();
}

void DiffView::fill(Side editor) {
    const int count = layout_.lineCount();
    std::string text;
    for (int line = 0; line < count; ++line)
        text.append(layout_.textAt(editor, line)).push_back('\n');

    CodeView& view = *editors_[editor];
    view.setContent(text, [this, editor](int line) -> std::optional<Syntax> {
        if (line >= layout_.lineCount() || layout_.lines[line].kind != Kind::Row)
            return std::nullopt;
        return syntaxOf(layout_.diffAt(line).sides[layout_.sideAt(editor, line)]);
    });
    view.setMarginLabels([this, editor](int line) { return marginAt(editor, line); },
                         numberWidth_ + 1 + (annotator_ ? kNoteWidth + 1 : 0));

    for (int line = 0; line < count; ++line) {
        if (layout_.lines[line].kind != Kind::Row) {
            view.shade(line, layout_.lines[line].kind == Kind::Title ? Shade::Heading : Shade::Filler);
            continue;
        }
        const Side side = layout_.sideAt(editor, line);
        const Diff::Row& row = layout_.diffAt(line).rows[layout_.lines[line].row];
        if (row.changed)
            view.shade(line, row.line[side] == kNone ? Shade::Filler
                             : side == Before        ? Shade::Removed
                                                     : Shade::Added);
        for (const Span span : row.marks[side])
            view.mark(line, span, side == Before ? CodeView::Mark::Removed : CodeView::Mark::Added);
    }
}

void DiffView::unfold(const std::function<bool(std::string_view)>& wanted) {
    std::set<std::pair<int, int>> opened = layout_.folding.opened;
    for (const ShownLine& shown : layout_.lines) {
        const Diff& diff = sections()[shown.section].diff;
        for (int row = shown.row; shown.kind == Kind::Fold && row < shown.row + shown.rowCount; ++row)
            if (wanted(diff.textAt(row, After)) || wanted(diff.textAt(row, Before)))
                opened.emplace(shown.section, shown.row);
    }
    if (opened != layout_.folding.opened)
        keepingPlace([&] { layout_.folding.opened = opened; });
}

void DiffView::reveal(int section, int row, Side side, Span span) {
    if (!layout_.isRow(layout_.lineShowing(section, row, side)))
        keepingPlace([&] { layout_.folding.kept = {section, row}; });
    const int shown = layout_.lineShowing(section, row, side);
    // One column shows an unchanged line as it is afterwards, where the span may not fit.
    const bool spanFits = !isSingleColumn() || layout_.lines[shown].side == side;
    active_ = isSingleColumn() ? After : side;
    editors_[active_]->reveal(shown, spanFits ? span : Span());
    alignTo(side);
    pickedHeight_ = shown - editors_[active_]->firstVisibleLine();
}

DiffView::Caret DiffView::caret() const {
    const Side editor = isSingleColumn() ? After : active_;
    const int line = editors_[editor]->caret().line;
    if (!layout_.isRow(line))
        return {};
    Caret caret{.text = layout_.textAt(editor, line), .step = layout_.stepAt(editor, line)};
    const Excerpt::Line* shown = layout_.excerptLineAt(editor, line);
    const Excerpt& excerpt = layout_.diffAt(line).sides[layout_.sideAt(editor, line)];
    if (std::ranges::any_of(excerpt.lines, &Excerpt::Line::id))
        caret.function = layout_.sectionAt(line).title.sliced(1);
    if (shown != nullptr && shown->id != 0 && shown->text.starts_with(' '))
        caret.spot = {.function = caret.function,
                      .step = caret.step,
                      .line = shown->origin,
                      .inMachineCode = excerpt.dialect == Dialect::Mir};
    return caret;
}

void DiffView::onClick(Side editor, CodeView::Position position, Qt::KeyboardModifiers modifiers) {
    active_ = editor;
    if (position.line < layout_.lineCount() &&
        (layout_.lines[position.line].kind == Kind::Fold || modifiers.testFlag(Qt::ControlModifier)))
        goToDefinition();
}

void DiffView::goToDefinition() {
    const Side editor = isSingleColumn() ? After : active_;
    const CodeView::Position cursor = editors_[editor]->caret();
    if (cursor.line >= layout_.lineCount())
        return;
    const ShownLine shown = layout_.lines[cursor.line];
    if (shown.kind == Kind::Fold) {
        const int top = editors_[After]->firstVisibleLine();
        layout_.folding.opened.emplace(shown.section, shown.row);
        layOut();
        scrollTo(top);
        editors_[editor]->reveal(cursor.line);
        return;
    }

    const NameLinks links(layout_, editor, cursor.line, cursor.column);
    if (const std::optional<NameLinks::Definition> definition = links.definition())
        reveal(definition->section, definition->row, definition->side, definition->span);
    else if (links.name().starts_with('@'))
        Q_EMIT globalRequested(unescapedName(links.name()));
}

void DiffView::highlightUses(Side editor) {
    if (!editors_[editor]->hasFocus() && editors_[editor == Before ? After : Before]->hasFocus())
        return;
    active_ = editor;
    for (CodeView* view : editors_)
        view->clear(CodeView::Mark::Use);
    const CodeView::Position cursor = editors_[editor]->caret();
    if (layout_.isRow(cursor.line))
        for (const NameLinks::Use& use : NameLinks(layout_, editor, cursor.line, cursor.column).uses())
            editors_[use.column]->mark(use.line, use.span, CodeView::Mark::Use);
}

} // namespace irscope
