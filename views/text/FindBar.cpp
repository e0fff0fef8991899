#include "views/text/FindBar.h"

#include "views/theme/Theme.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <ranges>

namespace irscope {
namespace {

constexpr std::size_t kMaxMarks = 20'000;

char toLower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

} // namespace

FindBar::FindBar(std::vector<CodeView*> views)
    : views_(std::move(views)), input_(new QLineEdit), count_(new QLabel) {
    input_->setPlaceholderText(tr("Find"));
    input_->setAccessibleName(tr("Find"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 3, 4, 3);
    layout->addWidget(input_, 1);
    layout->addWidget(count_);
    const auto addButton = [&](const char* icon, const QString& tip, auto action) {
        auto* button = new QToolButton;
        button->setIcon(theme::icon(icon));
        button->setToolTip(tip);
        button->setAccessibleName(tip);
        button->setAutoRaise(true);
        connect(button, &QToolButton::clicked, this, action);
        layout->addWidget(button);
    };
    addButton("up", tr("Previous match (Shift+Enter)"), [this] { go(-1); });
    addButton("down", tr("Next match (Enter)"), [this] { go(1); });
    addButton("close", tr("Close (Esc)"), [this] { dismiss(); });

    connect(input_, &QLineEdit::textChanged, this, &FindBar::search);
    for (CodeView* view : views_)
        connect(view, &CodeView::contentChanged, this, &FindBar::collect);
    hide();
}

void FindBar::open() {
    show();
    for (const CodeView* view : views_)
        if (view->hasFocus() && view->hasSelectedText() && !view->selectedText().contains(u'\n'))
            input_->setText(view->selectedText());
    input_->selectAll();
    input_->setFocus();
}

void FindBar::dismiss() {
    CodeView* last = current_ >= 0 ? views_[found_[current_].view] : views_.back();
    input_->clear();
    hide();
    last->setFocus();
}

std::vector<Span> FindBar::matchesIn(std::string_view line) const {
    std::vector<Span> spans;
    const bool exact = std::ranges::any_of(wanted_, [](char c) { return c != toLower(c); });
    const auto fold = [exact](char c) { return exact ? c : toLower(c); };
    for (std::size_t at = 0; !wanted_.empty();) {
        const auto match = std::ranges::search(line.substr(at), wanted_, {}, fold);
        if (match.empty())
            break;
        at = match.end() - line.begin();
        spans.push_back({.begin = static_cast<std::uint32_t>(at - wanted_.size()),
                         .end = static_cast<std::uint32_t>(at)});
    }
    return spans;
}

void FindBar::search() {
    wanted_ = input_->text().toStdString();
    if (!wanted_.empty())
        Q_EMIT aboutToSearch();
    collect();
    go(1);
}

void FindBar::collect() {
    found_.clear();
    current_ = -1;
    for (std::size_t index = 0; index < views_.size(); ++index) {
        views_[index]->clear(CodeView::Mark::Match);
        if (wanted_.empty())
            continue;
        for (const auto& [line, span] :
             views_[index]->matchesOf([this](std::string_view text) { return matchesIn(text); }))
            found_.push_back({.line = line, .view = index, .span = span});
    }
    std::ranges::stable_sort(found_, {}, &Found::line);
    for (const Found& match : found_ | std::views::take(kMaxMarks))
        views_[match.view]->mark(match.line, match.span, CodeView::Mark::Match);
    const auto lines = found_ | std::views::transform(&Found::line);
    Q_EMIT linesFound({lines.begin(), lines.end()});
    count_->setText(wanted_.empty()  ? QString()
                    : found_.empty() ? tr("no match")
                                     : tr("%1 found").arg(found_.size()));
}

void FindBar::go(int direction) {
    const int count = static_cast<int>(found_.size());
    if (count == 0)
        return;
    if (current_ < 0) // start from what is in sight
        current_ = static_cast<int>(
                       std::ranges::lower_bound(found_, views_.back()->firstVisibleLine(), {}, &Found::line) -
                       found_.begin()) -
                   (direction > 0 ? 1 : 0);
    current_ = (current_ + direction + count) % count;
    const Found& match = found_[current_];
    views_[match.view]->reveal(match.line, match.span);
    for (CodeView* view : views_)
        view->setFirstVisibleLine(views_[match.view]->firstVisibleLine());
    count_->setText(tr("%1 of %2").arg(current_ + 1).arg(count));
}

/// Escape closes this bar before it closes anything around it.
bool FindBar::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        event->accept();
    return QWidget::event(event);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        go(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    else
        QWidget::keyPressEvent(event);
}

} // namespace irscope
