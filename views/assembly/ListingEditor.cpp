#include "views/assembly/ListingEditor.h"

#include "core/assembly/Registers.h"
#include "core/support/Text.h"
#include "views/pressure/Bars.h"

#include <QKeyEvent>

namespace irscope {
namespace {

QString times(std::ptrdiff_t count) {
    return count == 0   ? ListingEditor::tr("nowhere")
           : count == 1 ? ListingEditor::tr("once")
                        : ListingEditor::tr("%L1 times").arg(count);
}

} // namespace

ListingEditor::ListingEditor(const QString& name) : CodeView(name) {
    setMinimumHeight(1);
    connect(this, &CodeView::caretMoved, this, &ListingEditor::pick);
    connect(this, &CodeView::clicked, this, &ListingEditor::activate);
}

void ListingEditor::setListing(std::shared_ptr<const ReadableListing> listing, Pressure::Ptr pressure) {
    searching_.cancel();
    pressure_ = std::move(pressure);
    jumpedFrom_.clear();
    listing_ = listing ? std::move(listing) : std::make_shared<ReadableListing>();
    setContent(listing_->view.text, *listing_->dialect);
    for (const std::vector<int>& group : listing_->spillGroups)
        for (const int line : group)
            shade(line, Shade::Changed);
    const std::vector<int>& origins = listing_->view.origins;
    const int digits = static_cast<int>(std::to_string(origins.empty() ? 0 : origins.back() + 1).size());
    const auto numberAt = [this](int line) {
        return line < std::ssize(listing_->view.origins) ? QString::number(originOf(line) + 1) : QString();
    };
    const auto pressureAt = [this](int line) {
        return pressure_ && line < std::ssize(listing_->view.origins)
                   ? pressureMarginAt(*pressure_, originOf(line), pressure_->peak())
                   : QString();
    };
    const auto pressureWidth =
        pressure_
            ? static_cast<int>(pressureMarginAt(*pressure_, pressure_->peakLine(), pressure_->peak()).size())
            : 0;
    // The sign marks a spill without colour.
    setMargin({{.width = digits, .textAt = numberAt},
               {.width = pressureWidth, .isLeftAligned = true, .textAt = pressureAt},
               {.width = 1,
                .textAt = [this](int line) { return QString(hasShade(line, Shade::Changed) ? "!" : ""); }},
               {.width = listing_->branches.bracketColumns(),
                .textAt = [this](int line) { return listing_->branches.bracketsAt(line); }}});
}

int ListingEditor::originOf(int shown) const {
    return shown < std::ssize(listing_->view.origins) ? listing_->view.origins[shown] : 0;
}

void ListingEditor::pick(int shown) {
    searching_.cancel();
    clear(Mark::Added);
    clear(Mark::Use);
    Q_EMIT explained({});
    if (shown < std::ssize(listing_->view.origins))
        Q_EMIT linePicked(originOf(shown));
}

void ListingEditor::goTo(int line) {
    const std::vector<int>& origins = listing_->view.origins;
    reveal(static_cast<int>(std::ranges::lower_bound(origins, line) - origins.begin()));
}

void ListingEditor::goToPeak() {
    goTo(pressure_->peakLine());
    pick(caret().line);
    Q_EMIT explained(
        tr("The peak: %1 are live. L lists them.")
            .arg(pressure_->describe(pressure_->at(pressure_->peakLine()).value_or(PerClass()))));
}

void ListingEditor::activate(Position position) {
    const std::optional<int> target = listing_->branches.targetAt(lineText(position.line), position.column);
    if (!target) {
        lightRegisterAt(position);
        return;
    }
    jumpedFrom_.push_back(position.line);
    reveal(*target);
    pick(*target);
    shade(*target, Shade::Linked);
    Q_EMIT explained(tr("Came from line %1; Backspace goes back.").arg(originOf(position.line) + 1));
}

void ListingEditor::lightRegisterAt(Position position) {
    const std::string_view line = lineText(position.line);
    const std::vector<RegisterOperand> operands = listing_->dialect->registersIn(line);
    const auto wanted = std::ranges::find_if(operands, [&](const RegisterOperand& operand) {
        return std::cmp_greater_equal(position.column, operand.span.begin) &&
               std::cmp_less_equal(position.column, operand.span.end);
    });
    if (wanted == operands.end())
        return;
    const QString name = toQString(line.substr(wanted->span.begin, wanted->span.end - wanted->span.begin));
    searching_.start(
        [listing = listing_, operand = *wanted](const std::stop_token& stop) {
            return accessesTo(operand, listing->view.text, *listing->dialect, stop);
        },
        [this, name](const std::vector<RegisterOperand>& accesses) {
            for (const RegisterOperand& access : accesses)
                mark(access.line, access.span, access.writes ? Mark::Added : Mark::Use);
            Q_EMIT explained(tr("%1 is written %2 (green) and read %3 (blue).")
                                 .arg(name,
                                      times(std::ranges::count(accesses, true, &RegisterOperand::writes)),
                                      times(std::ranges::count(accesses, true, &RegisterOperand::reads))));
        });
}

void ListingEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_F12) {
        const Position position = caret();
        pick(position.line);
        activate(position);
    } else if (event->key() == Qt::Key_P && event->modifiers() == Qt::NoModifier && pressure_) {
        goToPeak();
    } else if (event->key() == Qt::Key_Backspace && !jumpedFrom_.empty()) {
        reveal(jumpedFrom_.back());
        jumpedFrom_.pop_back();
        pick(caret().line);
    } else {
        CodeView::keyPressEvent(event);
    }
}

std::vector<int> ListingEditor::goToSpills(int direction) {
    const std::vector<std::vector<int>>& groups = listing_->spillGroups;
    if (groups.empty())
        return {};
    const int here = caret().line;
    const auto next =
        direction > 0
            ? std::ranges::count_if(groups, [here](const auto& group) { return group.front() <= here; })
            : std::ranges::count_if(groups, [here](const auto& group) { return group.back() < here; }) - 1;
    const auto index = (next + std::ssize(groups)) % std::ssize(groups);
    const std::vector<int>& group = groups[index];
    setFirstVisibleLine(std::max(group.front() - 2, 0));
    reveal(group.front());
    pick(group.front());
    Q_EMIT explained(
        tr("Spill group %L1 of %L2: ").arg(index + 1).arg(groups.size()) +
        (group.size() == 1 ? tr("1 spill or reload.") : tr("%L1 spills and reloads.").arg(group.size())));
    std::vector<int> lines;
    std::ranges::transform(group, std::back_inserter(lines), [this](int line) { return originOf(line); });
    return lines;
}

void ListingEditor::setLinked(const std::vector<int>& lines, bool scroll) {
    clear(Shade::Linked);
    const std::vector<int>& origins = listing_->view.origins;
    for (const int line : lines) {
        const auto shown = std::ranges::lower_bound(origins, line);
        if (shown == origins.end() || *shown != line)
            continue;
        shade(static_cast<int>(shown - origins.begin()), Shade::Linked);
        if (std::exchange(scroll, false))
            reveal(static_cast<int>(shown - origins.begin()));
    }
}

} // namespace irscope
