// The view's columns, and how it keeps its place. Going to places is in DiffNavigation.cpp.
#include "views/diff/DiffView.h"

#include "core/support/Text.h"
#include "views/diff/ChangeRuler.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QThreadPool>

namespace irscope {
namespace {

using Shade = CodeView::Shade;

std::vector<ChangeRuler::Band> bandsOf(const DiffLayout& layout, const std::vector<Hunk>& hunks) {
    using theme::Colors;
    std::vector<ChangeRuler::Band> bands;
    for (const Hunk& hunk : hunks) {
        for (int line = hunk.firstLine; line < hunk.endLine; line = layout.endLineOf(line)) {
            for (const Side column : {Before, After}) {
                if (layout.excerptLineAt(column, line) == nullptr || (column == Before && layout.isUnified()))
                    continue;
                const bool isOld = layout.sideAt(column, line) == Before;
                bands.push_back({.firstLine = line,
                                 .endLine = layout.endLineOf(line),
                                 .color = layout.rowAt(line).isMove() ? &Colors::moved
                                          : isOld                     ? &Colors::removed
                                                                      : &Colors::added,
                                 .halves = isOld ? Qt::LeftEdge : Qt::RightEdge});
            }
        }
    }
    return bands;
}

} // namespace

DiffView::DiffView(const QString& beforeName, const QString& afterName)
    : editors_{new DiffEditor(beforeName, layout_, Before), new DiffEditor(afterName, layout_, After)},
      captions_{new QLabel, new QLabel}, ruler_(new ChangeRuler) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(0);
    grid->setHorizontalSpacing(2);
    grid->setRowStretch(1, 1);
    for (const Side column : {Before, After}) {
        captions_[column]->setTextFormat(Qt::PlainText);
        captions_[column]->setContentsMargins(6, 3, 6, 3);
        captions_[column]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        editors_[column]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        grid->addWidget(captions_[column], 0, column);
        grid->addWidget(editors_[column], 1, column);
        connectEditor(column);
    }
    editors_[Before]->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    editors_[After]->replaceVerticalScrollBar(ruler_);
    editors_[After]->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    connect(ruler_, &QScrollBar::valueChanged, editors_[After], &CodeView::prepareLinesInSight);
    setFocusProxy(editors_[After]);
    addActions();
    adopt({});
}

void DiffView::connectEditor(Side column) {
    DiffEditor* editor = editors_[column];
    editor->setExplainer([this, column](CodeView::Position at) { return explain(column, at); });
    connect(editor, &CodeView::SCN_UPDATEUI, this, [this, column](int what) {
        if ((what & CodeView::SC_UPDATE_V_SCROLL) != 0)
            alignTo(column);
        Q_EMIT placeChanged();
    });
    connect(editor, &CodeView::menuRequested, this, [this](QMenu& menu) { menu.addActions(actions()); });
    connect(editor, &CodeView::cursorPositionChanged, this, [this, column] { highlightUses(column); });
    connect(editor, &CodeView::caretMoved, this, [this, column](int line) {
        active_ = column;
        pickedHeight_ = (line < layout_.lineCount() ? layout_.firstLineOf(line) : line) - topLine();
        Q_EMIT linePicked();
    });
    connect(editor, &CodeView::marginClicked, this, [this, column](int, int line) {
        editors_[column]->reveal(line);
        active_ = column;
        if (!goToOtherEnd())
            Q_EMIT marginClicked();
    });
    connect(editor, &CodeView::clicked, this,
            [this, column](CodeView::Position at, Qt::KeyboardModifiers modifiers) {
                active_ = column;
                if (at.line < layout_.lineCount() &&
                    (layout_.entryAt(at.line).kind == ShownLine::Kind::Fold ||
                     modifiers.testFlag(Qt::ControlModifier)))
                    goToDefinition();
            });
}

DiffLayout::Options DiffView::options() const {
    DiffLayout::Options options = wanted_;
    options.room =
        static_cast<int>((width() - ruler_->sizeHint().width()) / editors_[After]->characterWidth());
    return options;
}

void DiffView::setOptions(const DiffLayout::Options& options) {
    if (std::exchange(wanted_, options) != options)
        refit();
}

void DiffView::show(std::vector<Section> sections, bool titles, std::shared_ptr<const ShortNames> names) {
    DiffLayout::Content content{.sections = std::make_shared<const std::vector<Section>>(std::move(sections)),
                                .titles = titles};
    if (names)
        content.names = std::move(names);
    show({std::move(content), options()}, {});
}

void DiffView::show(DiffLayout layout, const Opening& opening, DiffEditor::Notes notes) {
    patches_.setSource([sections = layout.content().sections](const std::stop_token&) { return *sections; });
    const bool wasAtStart =
        start_ && start_->top == topLine() && start_->caretLine == activeEditor().caret().line;
    const std::vector<Anchor> inSight = anchorsIn(layout_, topLine(), editors_[After]->visibleLineCount());
    notes_ = std::move(notes);
    verifierError_.reset();
    litLines_.clear();
    start_.reset();
    adopt(layout.options() == options() ? std::move(layout) : DiffLayout(layout.content(), options()));

    const std::optional<LinePointer>& followed = opening.followed;
    const std::optional<int> top =
        opening.keepsPlace && !wasAtStart ? topLineFor(layout_, inSight) : std::nullopt;
    if (const int height = pickedHeight_; followed && revealOrigin(*followed))
        scrollTo(activeEditor().caret().line - (pickedHeight_ = height));
    else if (top)
        scrollTo(*top);
    else
        open(opening.function);
}

void DiffView::setNotes(DiffEditor::Notes notes) {
    notes_ = std::move(notes);
    for (DiffEditor* editor : editors_)
        editor->showNotes(notes_);
}

void DiffView::adopt(DiffLayout layout) {
    // A long diff takes milliseconds to free.
    QThreadPool::globalInstance()->start(
        [old = std::make_shared<DiffLayout>(std::exchange(layout_, std::move(layout)))] {});
    hunks_ = hunksIn(layout_);
    if (layout_.isUnified() && editors_[Before]->hasFocus())
        editors_[After]->setFocus();
    editors_[Before]->setHidden(layout_.isUnified());
    showCaptions();
    for (DiffEditor* editor : editors_)
        editor->fill(notes_);
    ruler_->setChanges(bandsOf(layout_, hunks_));
    decorate();
    Q_EMIT placeChanged();
}

/// Lays the same diffs out anew. What is in sight stays there, and the caret stays on its row.
void DiffView::change(DiffLayout::Content content) {
    const std::vector<Anchor> inSight = anchorsIn(layout_, topLine(), editors_[After]->visibleLineCount());
    const bool wasAtTop = topLine() == 0;
    const int line = activeEditor().caret().line;
    const std::optional<ShownLine> picked =
        layout_.isRow(line) ? std::optional(layout_.entryAt(line)) : std::nullopt;
    const Side side = picked ? layout_.sideAt(activeColumn(), line) : After;
    adopt({std::move(content), options()});
    active_ = side;
    if (picked)
        activeEditor().reveal(layout_.lineShowing({picked->section, picked->row}, side));
    scrollTo(wasAtTop ? 0 : topLineFor(layout_, inSight).value_or(0));
}

void DiffView::refit() {
    const std::optional<Start> start = start_;
    const bool isAtStart =
        start && start->top == topLine() && start->caretLine == activeEditor().caret().line;
    if (options() != layout_.options())
        change(layout_.content());
    if (start && isAtStart)
        open(start->function);
}

void DiffView::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    refit();
}

/// The size of code changes with the palette, and the editors learn of that after this view does.
void DiffView::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &DiffView::refit, Qt::QueuedConnection);
}

void DiffView::setCaptions(const QString& before, const QString& after, bool needed) {
    captionTexts_ = {before, after};
    needsCaptions_ = needed;
    showCaptions();
}

void DiffView::showCaptions() {
    const bool joins = layout_.isUnified() && !hunks_.empty() && !captionTexts_[Before].isEmpty();
    captions_[Before]->setText(captionTexts_[Before]);
    captions_[After]->setText(joins ? "− " + captionTexts_[Before] + "      + " + captionTexts_[After]
                                    : captionTexts_[After]);
    captions_[Before]->setHidden(layout_.isUnified());
    captions_[After]->setHidden(layout_.isUnified() && !needsCaptions_);
}

/// Puts on the editors what is no part of the diffs, and what they forget when they are filled.
void DiffView::decorate() {
    for (DiffEditor* editor : editors_)
        editor->clear(Shade::Linked);
    const auto lineOf = [this](const LinePointer& pointer) {
        const std::optional<RowAddress> row =
            rowOf(layout_.sections(), pointer.function, pointer.side, pointer.line);
        const int line = row ? layout_.lineShowing(*row, pointer.side) : kNone;
        return row && layout_.isRow(line) ? line : kNone;
    };
    for (const LinePointer& pointer : litLines_)
        if (const int line = lineOf(pointer); line != kNone)
            editors_[columnOf(pointer.side)]->shadeEntry(line, Shade::Linked);
    if (const int line = verifierError_ ? lineOf(verifierError_->first) : kNone;
        verifierError_ && line != kNone) {
        editors_[After]->annotateError(layout_.endLineOf(line) - 1, verifierError_->second);
        editors_[Before]->annotateError(layout_.endLineOf(line) - 1, {}); // so that the columns stay level
    }
}

void DiffView::light(std::vector<LinePointer> lines) {
    if (lines.empty() && litLines_.empty())
        return;
    litLines_ = std::move(lines);
    DiffLayout::Content content = layout_.content();
    std::optional<std::pair<RowAddress, Side>> first;
    for (const LinePointer& pointer : litLines_) {
        const std::optional<RowAddress> row =
            rowOf(layout_.sections(), pointer.function, pointer.side, pointer.line);
        if (row && !first)
            first = {*row, pointer.side};
        if (row && !layout_.isRow(layout_.lineShowing(*row, pointer.side)))
            content.kept.insert(*row);
    }
    if (content.kept != layout_.content().kept)
        change(std::move(content));
    else
        decorate();
    if (const int line = first ? layout_.lineShowing(first->first, first->second) : 0;
        first && !isInSight(line))
        scrollTo(line - editors_[After]->visibleLineCount() / 3);
}

void DiffView::showVerifierError(const LinePointer& line, const QString& message) {
    if (!revealOrigin(line))
        return;
    verifierError_ = {line, message};
    decorate();
}

void DiffView::uncover(const std::function<bool(std::string_view)>& wanted) {
    // What comes out of a fold may be shortened, so that takes a second round.
    for (int round = 0; round < 2; ++round) {
        DiffLayout::Content content = layout_.content();
        for (int line = 0; line < layout_.lineCount(); line = layout_.endLineOf(line)) {
            const ShownLine& shown = layout_.entryAt(line);
            const Diff& diff = layout_.diffAt(line);
            for (int row = shown.row; shown.kind == ShownLine::Kind::Fold && row < shown.row + shown.rowCount;
                 ++row)
                if (wanted(diff.textAt(row, After)) || wanted(diff.textAt(row, Before)))
                    content.opened.emplace(shown.section, shown.row);
            for (const Side column : {Before, After})
                if (wanted(layout_.recordedTextAt(columnOf(column), line)) &&
                    !wanted(layout_.shownTextAt(columnOf(column), line)))
                    content.unabridged.emplace(shown.section, shown.row);
        }
        if (content.opened == layout_.content().opened && content.unabridged == layout_.content().unabridged)
            return;
        change(std::move(content));
    }
}

void DiffView::showHits(const std::vector<int>& lines) {
    ruler_->setHits(lines);
}

void DiffView::alignTo(Side leader) {
    if (!layout_.isUnified())
        editors_[leader == Before ? After : Before]->setFirstVisibleLine(
            editors_[leader]->firstVisibleLine());
}

void DiffView::scrollTo(int top) {
    for (DiffEditor* editor : editors_)
        editor->setFirstVisibleLine(std::max(top, 0));
}

bool DiffView::isInSight(int line) const {
    return line >= topLine() && line < topLine() + editors_[After]->visibleLineCount();
}

} // namespace irscope
