#include "core/analysis/Outline.h"

#include "core/trace/StepNames.h"

#include <ranges>

namespace irscope {
namespace {

/// Every word must occur in the pass's names, its stage, or the raw or short names of the step's functions.
bool matches(const Timeline& timeline, int step, const QStringList& words, const ShortNames* names) {
    const Pass& pass = timeline.passOf(step);
    return std::ranges::all_of(words, [&](const QString& word) {
        const auto has = [&](const QString& text) { return text.contains(word, Qt::CaseInsensitive); };
        return has(pass.argument) || has(pass.name) || has(pass.stage) ||
               std::ranges::any_of(timeline.unitOf(step).functions, [&](const QString& symbol) {
                   return has(symbol) || has((*names)(symbol));
               });
    });
}

/// The number of instructions, as rows are gone through from the top. It is made of counts that functions
/// really had. A sum of the rows' changes would not be, since passes take turns on loops and on recursive
/// functions.
class InstructionCounter {
public:
    InstructionCounter(const Timeline& timeline, const QString& function)
        : timeline_(timeline), function_(function) {}

    void add(int step) {
        for (const Change& change : timeline_.changesOf(step)) {
            const Part& part = timeline_.parts()[change.part];
            if (!part.isCode() || (!function_.isEmpty() && part.name != function_))
                continue;
            if (Count& count = counts_[part.name]; step >= count.step) {
                const Count newer{.step = step, .instructions = timeline_.instructionsAt(part.name, step)};
                total += newer.instructions - std::exchange(count, newer).instructions;
            }
        }
    }

    int total = 0;

private:
    struct Count {
        int step = 0;
        int instructions = 0;
    };

    const Timeline& timeline_;
    const QString& function_;
    QHash<QString, Count> counts_;
};

} // namespace

std::vector<int> stepsOf(const Timeline& timeline, const Selection& selection) {
    if (!selection.wholePass || selection.base)
        return {selection.step};
    return stepsAtPositionOf(timeline, selection.step);
}

std::vector<Subject> subjectsOf(const Timeline& timeline, const Selection& selection) {
    if (!selection.base && selection.step > 0)
        return changedBy(timeline, stepsOf(timeline, selection), selection.function);
    const StepRange range = rangeOf(timeline, selection);
    return changedBetween(timeline, range.from, range.to, selection.function);
}

StepRange rangeOf(const Timeline& timeline, const Selection& selection) {
    if (selection.base)
        return {.from = std::min(*selection.base, selection.step),
                .to = std::max(*selection.base, selection.step)};
    int first = selection.step;
    for (const int step : stepsOf(timeline, selection) | std::views::reverse) {
        const auto changedByOthers = [&](int between) { return timeline.steps()[between].changed(); };
        if (step < first && std::ranges::any_of(std::views::iota(step + 1, first), changedByOthers))
            break;
        first = std::min(first, step);
    }
    return {.from = std::max(first - 1, 0), .to = selection.step};
}

Outline::Outline(const Timeline& timeline, OutlineFilter wanted, std::set<int> stepsWithWarnings)
    : filter(std::move(wanted)),
      pipeline_(filter.function.isEmpty() ? PipelineOrder(timeline) : PipelineOrder()),
      stepsWithWarnings_(std::move(stepsWithWarnings)) {
    const QString& function = filter.function;
    const QStringList words = filter.text.split(u' ', Qt::SkipEmptyParts);
    const std::shared_ptr<const ShortNames> names = words.empty() ? nullptr : shortNamesOf(timeline);
    struct Draft {
        Row row;
        int firstStep = -1;
        std::vector<int> changingSteps; ///< listed or not
    };
    std::vector<Draft> drafts(pipeline_.positionCount());
    for (int index = 0; index < timeline.stepCount(); ++index) {
        const Step& step = timeline.steps()[index];
        if (index > 0 && !step.failed() && !timeline.concerns(index, function))
            continue;
        const int order = orderOf(timeline, index);
        Draft& draft = function.isEmpty() ? drafts[order] : drafts.emplace_back();
        if (draft.firstStep < 0)
            draft = {.row = {.order = order, .status = step.status}, .firstStep = index};
        if (step.changed())
            draft.changingSteps.push_back(index);

        Row& row = draft.row;
        row.delta += timeline.deltaOf(index, function);
        row.nanoseconds += step.nanoseconds;
        const bool notable = isNotable(timeline, index);
        if ((!notable && filter.changedOnly) || !matches(timeline, index, words, names.get()))
            continue;
        if (notable || !row.isNotable()) {
            row.step = index;
            row.status = step.status;
        }
        row.steps.push_back(index);
        row.warns |= warnsAt(index);
        row.changed |= index == 0 || timeline.changes(index, function);
    }

    InstructionCounter counter(timeline, function);
    for (auto& [row, firstStep, changingSteps] : drafts) {
        for (const int step : changingSteps)
            counter.add(step);
        row.instructions = counter.total;
        const QString& stage = timeline.passOf(firstStep).stage;
        if (stages.empty() || stages.back().name != stage)
            stages.push_back({.name = stage, .firstRow = static_cast<int>(rows.size())});
        stages.back().delta += row.delta;
        stages.back().nanoseconds += row.nanoseconds;
        if (row.steps.empty())
            continue;
        ++stages.back().rowCount;
        rows.push_back(std::move(row));
    }
    std::erase_if(stages, [](const Stage& stage) { return stage.rowCount == 0; });
}

int Outline::orderOf(const Timeline& timeline, int step) const {
    return filter.function.isEmpty() ? pipeline_.positionOf(timeline, step) : step;
}

bool Outline::isNotable(const Timeline& timeline, int step) const {
    return step == 0 || timeline.changes(step, filter.function) || timeline.steps()[step].failed() ||
           warnsAt(step);
}

int Outline::rowAtOrBefore(const Timeline& timeline, int step) const {
    return static_cast<int>(std::ranges::upper_bound(rows, orderOf(timeline, step), {}, &Row::order) -
                            rows.begin()) -
           1;
}

std::optional<int> Outline::openingRow(const Trace& trace) const {
    const auto first = std::ranges::find_if(rows, [&](const Row& row) {
        const Pass& pass = trace.timeline().passOf(row.step);
        return trace.job().test
                   ? row.changed && pass.stageKind != StageKind::Input && !pass.key().contains("debugify")
                   : row.delta < 0 && pass.unitKind == UnitKind::Function;
    });
    return first != rows.end() ? std::optional(static_cast<int>(first - rows.begin())) : std::nullopt;
}

Selection Outline::select(int row, Selection current) const {
    current.step = rows[row].step;
    current.wholePass = rows[row].isGroup();
    return current;
}

std::optional<Selection> Outline::move(const Timeline& timeline, const Selection& current, Move where) const {
    const int direction = where == Move::First || where == Move::Next ? 1 : -1;
    const int count = static_cast<int>(rows.size());
    int row = where == Move::First ? 0 : count - 1;
    if (where == Move::Next || where == Move::Previous) {
        row = rowAtOrBefore(timeline, current.step);
        const bool isOwnRow = row >= 0 && rows[row].order == orderOf(timeline, current.step);
        if (isOwnRow && !current.wholePass) {
            std::optional<int> nearest;
            for (const int step : rows[row].steps)
                if ((step - current.step) * direction > 0 && isNotable(timeline, step) &&
                    (!nearest || direction < 0))
                    nearest = step;
            if (nearest)
                return Selection{.step = *nearest, .base = current.base, .function = current.function};
        }
        if (isOwnRow || direction > 0)
            row += direction;
    }
    for (; row >= 0 && row < count; row += direction)
        if (rows[row].isNotable())
            return select(row, current);
    return std::nullopt;
}

} // namespace irscope
