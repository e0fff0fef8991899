#include "views/diff/DiffView.h"

#include "core/Text.h"
#include "core/diff/Names.h"
#include "views/theme/Theme.h"

#include <QLabel>
#include <QSplitter>
#include <QVBoxLayout>

#include <ranges>

namespace irscope {
namespace {

using Kind = ShownLine::Kind;
using Shade = CodeView::Shade;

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

DiffView::DiffView()
    : editors_{new CodeView(tr("Before")), new CodeView(tr("After"))}, captions_{new QLabel, new QLabel},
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
        connect(editor, &CodeView::cursorPositionChanged, this, [this, side] { highlightUses(side); });
        connect(editor, &CodeView::caretMoved, this, [this, side](int line) {
            if (line < std::ssize(lines_))
                Q_EMIT linePicked(textAt(side, line), stepAt(side, line));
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

void DiffView::setSections(Sections sections, bool titles) {
    const std::vector<Anchor> inSight = anchors();
    lines_.clear();
    sections_ = std::move(sections);
    folding_.titles = titles;
    folding_.opened.clear();
    layOut();
    restore(inSight);
    scrollToChangedWords();
}

/// Where all that changed in sight lies beyond the right edge, as in a long header, the lines would look
/// equal.
void DiffView::scrollToChangedWords() {
    CodeView& editor = *editors_[After];
    const long offset = editor.SendScintilla(CodeView::SCI_GETXOFFSET);
    if (offset != ownOffset_)
        return;
    const double characterWidth = QFontMetricsF(theme::codeFont()).horizontalAdvance(u'x');
    double leftmost = std::numeric_limits<double>::max();
    const int end =
        std::min(editor.firstVisibleLine() + editor.visibleLineCount(), static_cast<int>(lines_.size()));
    for (int line = editor.firstVisibleLine(); line < end; ++line) {
        const Diff::Row* row =
            lines_[line].kind == Kind::Row ? &diffAt(line).rows[lines_[line].row] : nullptr;
        if (row == nullptr || !row->changed)
            continue;
        const std::vector<Span>& marks = row->marks[row->marks[After].empty() ? Before : After];
        leftmost = std::min(leftmost, marks.empty() ? 0 : marks.front().begin * characterWidth);
    }
    const int room = editor.viewport()->width() - editor.marginWidth(0);
    const bool isHidden = leftmost > room * 0.9 && leftmost < std::numeric_limits<double>::max();
    ownOffset_ = isHidden ? static_cast<long>(leftmost) - room / 4 : 0;
    for (CodeView* each : editors_) {
        each->setScrollWidth(
            std::max(each->scrollWidth(), static_cast<int>(ownOffset_) + 2 * room * (isHidden ? 1 : 0)));
        each->SendScintilla(CodeView::SCI_SETXOFFSET, ownOffset_);
    }
}

int DiffView::stepAt(Side editor, int line) const {
    const Subject& subject = (*sections_)[lines_[line].section].subject;
    return sideAt(editor, line) == Before ? subject.from : subject.to;
}

void DiffView::setExplainer(const Explainer& explainer) {
    for (const Side side : {Before, After})
        editors_[side]->setExplainer([=, this](CodeView::Position at) {
            return at.line < std::ssize(lines_)
                       ? explainer(textAt(side, at.line), at.column, stepAt(side, at.line))
                       : QString();
        });
}

bool DiffView::revealOrigin(const QString& function, Side side, int origin) {
    const auto section = std::ranges::find(*sections_, u'@' + function, &Section::title);
    if (section == sections_->end())
        return false;
    // The line itself may be hidden with the debug info.
    const std::vector<Excerpt::Line>& lines = section->diff.sides[side].lines;
    const auto line =
        std::ranges::find_if(lines, [origin](const Excerpt::Line& each) { return each.origin >= origin; });
    if (line != lines.end())
        reveal(static_cast<int>(section - sections_->begin()), side, static_cast<int>(line - lines.begin()),
               {.end = static_cast<std::uint32_t>(line->text.size())});
    return true;
}

void DiffView::setLayoutOptions(bool unified, bool folded) {
    if (unified == wantsUnified_ && folded == folding_.folded)
        return;
    wantsUnified_ = unified;
    folding_.folded = folded;
    relayOut();
}

void DiffView::relayOut() {
    const std::vector<Anchor> inSight = anchors();
    layOut();
    restore(inSight);
}

void DiffView::layOut() {
    folding_.unified = wantsUnified_ || needsOneColumn(*sections_);
    lines_ = folding_.layOut(*sections_);
    numberWidth_ = 1;
    for (const Section& section : *sections_)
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

std::string DiffView::textAt(Side editor, int line) const {
    const ShownLine& shown = lines_[line];
    if (shown.kind == Kind::Row)
        return std::string(diffAt(line).textAt(shown.row, sideAt(editor, line)));
    if (shown.kind == Kind::Fold)
        return tr("⋯ %1 unchanged lines").arg(shown.rowCount).toStdString();
    const Section& section = (*sections_)[shown.section];
    const QString counts = section.diff.empty() || editor == Before
                               ? QString()
                               : QString("   −%1 +%2")
                                     .arg(section.diff.countChanged(Before))
                                     .arg(section.diff.countChanged(After));
    return (section.title.simplified() + counts).toStdString();
}

/// The sign tells changes apart without colour.
std::string DiffView::labelAt(Side editor, int line) const {
    if (lines_[line].kind != Kind::Row)
        return {};
    const Side side = sideAt(editor, line);
    const Diff::Row& row = diffAt(line).rows[lines_[line].row];
    if (row.line[side] == kNone)
        return {};
    return std::to_string(row.line[side] + 1) + (!row.changed ? " " : side == Before ? "−" : "+");
}

void DiffView::fill(Side editor) {
    const int count = static_cast<int>(lines_.size());
    std::string text;
    for (int line = 0; line < count; ++line)
        text.append(textAt(editor, line)).push_back('\n');

    CodeView& view = *editors_[editor];
    view.setContent(text, [this, editor](int line) -> std::optional<Syntax> {
        if (line >= std::ssize(lines_) || lines_[line].kind != Kind::Row)
            return std::nullopt;
        return syntaxOf(diffAt(line).sides[sideAt(editor, line)]);
    });
    view.setMarginLabels(
        [this, editor](int line) { return line < std::ssize(lines_) ? labelAt(editor, line) : ""; },
        numberWidth_ + 1);

    for (int line = 0; line < count; ++line) {
        if (lines_[line].kind != Kind::Row) {
            view.shade(line, lines_[line].kind == Kind::Title ? Shade::Heading : Shade::Filler);
            continue;
        }
        const Side side = sideAt(editor, line);
        const Diff::Row& row = diffAt(line).rows[lines_[line].row];
        if (row.changed)
            view.shade(line, row.line[side] == kNone ? Shade::Filler
                             : side == Before        ? Shade::Removed
                                                     : Shade::Added);
        for (const Span span : row.marks[side])
            view.mark(line, span, side == Before ? CodeView::Mark::Removed : CodeView::Mark::Added);
    }
}

std::vector<DiffView::Anchor> DiffView::anchors() const {
    std::vector<Anchor> inSight;
    const int top = editors_[After]->firstVisibleLine();
    const int end = std::min(top + editors_[After]->visibleLineCount(), static_cast<int>(lines_.size()));
    for (int line = top; top > 0 && line < end; ++line) {
        const ShownLine& shown = lines_[line];
        const int index = shown.kind == Kind::Row ? diffAt(line).rows[shown.row].line[After] : kNone;
        if (index != kNone)
            inSight.push_back({.title = (*sections_)[shown.section].title,
                               .id = diffAt(line).sides[After].lines[index].id,
                               .line = index,
                               .offset = line - top});
    }
    return inSight;
}

/// Goes by the first instruction that is still there; failing that, by the line's number.
void DiffView::restore(const std::vector<Anchor>& anchors) {
    for (const bool byId : {true, false}) {
        for (const Anchor& anchor : anchors) {
            const auto section = std::ranges::find(*sections_, anchor.title, &Section::title);
            if (section == sections_->end() || (byId && anchor.id == 0))
                continue;
            const Diff& diff = section->diff;
            const auto row = std::ranges::find_if(diff.rows, [&](const Diff::Row& candidate) {
                return std::ranges::any_of(std::array{Before, After}, [&](Side side) {
                    const int line = candidate.line[side];
                    return line != kNone &&
                           (byId ? diff.sides[side].lines[line].id == anchor.id : line == anchor.line);
                });
            });
            if (row == diff.rows.end())
                continue;
            const int line = lineShowing(static_cast<int>(section - sections_->begin()),
                                         static_cast<int>(row - diff.rows.begin()), After);
            scrollTo(line - anchor.offset);
            return;
        }
    }
}

/// The line of a row, or of the fold that hides it.
int DiffView::lineShowing(int section, int row, Side side) const {
    int found = 0;
    for (int line = 0; line < std::ssize(lines_); ++line) {
        const ShownLine& shown = lines_[line];
        if (shown.kind == Kind::Title || shown.section != section || row < shown.row ||
            row >= shown.row + shown.rowCount)
            continue;
        found = line;
        if (shown.side == side)
            break;
    }
    return found;
}

void DiffView::unfold(const std::function<bool(std::string_view)>& wanted) {
    const std::size_t opened = folding_.opened.size();
    for (const ShownLine& shown : lines_) {
        const Diff& diff = (*sections_)[shown.section].diff;
        for (int row = shown.row; shown.kind == Kind::Fold && row < shown.row + shown.rowCount; ++row)
            if (wanted(diff.textAt(row, After)) || wanted(diff.textAt(row, Before)))
                folding_.opened.emplace(shown.section, shown.row);
    }
    if (folding_.opened.size() > opened)
        relayOut();
}

void DiffView::reveal(int section, Side side, int line, Span span) {
    const std::vector<Diff::Row>& rows = (*sections_)[section].diff.rows;
    const auto row = static_cast<int>(
        std::ranges::find(rows, line, [side](const Diff::Row& each) { return each.line[side]; }) -
        rows.begin());
    if (lines_[lineShowing(section, row, side)].kind == Kind::Fold) {
        folding_.opened.emplace(section, row);
        relayOut();
    }
    const int shown = lineShowing(section, row, side);
    // One column shows an unchanged line as it is afterwards, where the span may not fit.
    const bool spanFits = !isSingleColumn() || lines_[shown].side == side;
    editors_[isSingleColumn() ? After : side]->reveal(shown, spanFits ? span : Span());
    alignTo(side);
}

void DiffView::onClick(Side editor, CodeView::Position position, Qt::KeyboardModifiers modifiers) {
    active_ = editor;
    if (position.line < std::ssize(lines_) &&
        (lines_[position.line].kind == Kind::Fold || modifiers.testFlag(Qt::ControlModifier)))
        goToDefinition();
}

void DiffView::goToDefinition() {
    const Side editor = isSingleColumn() ? After : active_;
    const CodeView::Position cursor = editors_[editor]->caret();
    if (cursor.line >= std::ssize(lines_))
        return;
    const ShownLine shown = lines_[cursor.line];
    if (shown.kind == Kind::Fold) {
        const int top = editors_[After]->firstVisibleLine();
        folding_.opened.emplace(shown.section, shown.row);
        layOut();
        scrollTo(top);
        editors_[editor]->reveal(cursor.line);
        return;
    }

    const Side side = sideAt(editor, cursor.line);
    const std::string name =
        nameAt(textAt(editor, cursor.line), diffAt(cursor.line).sides[side].dialect, cursor.column);
    for (int section = 0; section < std::ssize(*sections_); ++section) {
        const Excerpt& excerpt = (*sections_)[section].diff.sides[side];
        const int line =
            section == shown.section || name.starts_with('@') ? definitionOf(name, excerpt) : kNone;
        if (line != kNone) {
            reveal(section, side, line,
                   occurrencesOf(name, excerpt.lines[line].text, excerpt.dialect).front());
            return;
        }
    }
    if (name.starts_with('@'))
        Q_EMIT globalRequested(unescapedName(name));
}

void DiffView::highlightUses(Side editor) {
    if (!editors_[editor]->hasFocus() && editors_[editor == Before ? After : Before]->hasFocus())
        return;
    active_ = editor;
    for (CodeView* view : editors_)
        view->clear(CodeView::Mark::Use);
    const CodeView::Position cursor = editors_[editor]->caret();
    if (cursor.line >= std::ssize(lines_) || lines_[cursor.line].kind != Kind::Row)
        return;

    const ShownLine& at = lines_[cursor.line];
    const Diff& diff = diffAt(cursor.line);
    const Side side = sideAt(editor, cursor.line);
    std::array<std::string, 2> names;
    names.fill(counterpartOf(diff, at.row, side, cursor.column));
    names[side] = nameAt(diff.textAt(at.row, side), diff.sides[side].dialect, cursor.column);
    for (int line = 0; !names[side].empty() && line < std::ssize(lines_); ++line) {
        if (lines_[line].kind != Kind::Row || lines_[line].section != at.section)
            continue;
        for (const Side column : {Before, After}) {
            const Side shown = sideAt(column, line);
            if (column == After || !isSingleColumn())
                for (const Span span : occurrencesOf(names[shown], diff.textAt(lines_[line].row, shown),
                                                     diff.sides[shown].dialect))
                    editors_[column]->mark(line, span, CodeView::Mark::Use);
        }
    }
}

} // namespace irscope
