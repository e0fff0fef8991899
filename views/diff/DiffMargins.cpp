#include "views/diff/DiffMargins.h"

#include "core/history/History.h"
#include "core/trace/StepNames.h"
#include "views/pressure/Bars.h"

namespace irscope {
namespace {

constexpr int kBlameWidth = 21;
constexpr std::size_t kMostRowsAtOnce = 500;

/// With room for the mark of the first difference, and for the gap after the column.
int widthOf(const validate::WorkItemValues& values) {
    constexpr qsizetype kWidestValue = 28;
    qsizetype width = 0;
    for (const std::vector<validate::FunctionValues>* side : {&values.before, &values.after})
        for (const validate::FunctionValues& function : *side)
            for (const auto& [line, value] : function.lines)
                width = std::max(width, value.value.size());
    return static_cast<int>(std::min(width, kWidestValue)) + 3;
}

const validate::FunctionValues* valuesOf(const std::vector<validate::FunctionValues>& side,
                                         const Change& version) {
    const auto found = std::ranges::find(side, version.text, &validate::FunctionValues::text);
    return found != side.end() ? &*found : nullptr;
}

QString valueMarginAt(const validate::FunctionValues* function, int line) {
    if (function == nullptr || !function->lines.contains(line))
        return {};
    const validate::LineValue& value = function->lines.at(line);
    return (value.isFirstDifference ? "▶ " : "  ") + value.value;
}

} // namespace

int DiffMargins::Wanted::width() const {
    return (blame ? kBlameWidth : 0) + (pressure ? kPressureWidth + 1 : 0) +
           (divergence ? kDivergenceWidth + 1 : 0) + (values ? widthOf(*values) : 0);
}

Result<DiffMargins> DiffMargins::of(const Trace& trace, std::span<const Section> sections,
                                    const Wanted& wanted, Effort effort, const std::stop_token& stop) {
    std::size_t rows = 0;
    for (const Section& section : sections)
        rows += section.diff.rows.size();
    Wanted now = wanted;
    if (effort == Effort::Quick)
        now.blame = false;
    if (effort == Effort::Quick && rows > kMostRowsAtOnce)
        now.pressure = now.divergence = false;

    DiffMargins margins;
    margins.wanted_ = wanted;
    margins.isComplete_ = now == wanted;
    if (now.blame)
        margins.passLabels_ = passLabels(trace.timeline());
    for (const Section& section : wanted.width() > 0 ? sections : sections.first(0)) {
        OfSection& own = margins.sections_->emplace_back(
            OfSection{.function = trace.timeline().parts()[section.subject.part].name});
        for (const Side side : {Before, After})
            TRY(annotate(own, side, trace, section.subject, now, stop));
    }
    return margins;
}

Result<> DiffMargins::annotate(OfSection& own, Side side, const Trace& trace, const Subject& subject,
                               const Wanted& wanted, const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    const int step = side == Before ? subject.from : subject.to;
    // At instruction selection, the machine code has the IR for its earlier side.
    const Change* version = timeline.versionAt(subject.part, step);
    version = version != nullptr ? version : timeline.codeAt(own.function, step);
    if (!timeline.parts()[subject.part].isCode() || version == nullptr || stop.stop_requested())
        return {};
    if (wanted.values)
        own.values[side] = valuesOf(side == Before ? wanted.values->before : wanted.values->after, *version);
    if (wanted.blame)
        own.blame[side] = TRY(history::blame(trace, own.function, step, stop));
    own.pressure[side] = wanted.pressure ? Pressure::of(trace, *version).value_or(nullptr) : nullptr;
    if (own.pressure[side])
        std::ranges::transform(own.scale, own.pressure[side]->peak(), own.scale.begin(), std::ranges::max);
    if (wanted.divergence && &timeline.dialectOf(*version) == &llvmIr())
        own.divergence[side] = Divergence::of(trace, *version).value_or(nullptr);
    return {};
}

DiffEditor::Notes DiffMargins::notes(const Trace& trace) const {
    DiffEditor::Notes notes;
    const auto add = [&](int width, const auto& textOf) {
        notes.push_back(
            {.width = width, .textAt = [sections = sections_, textOf](int section, Side side, int line) {
                 return line >= 0 ? textOf(sections->at(section), side, line) : QString();
             }});
    };
    if (wanted_.blame)
        add(kBlameWidth, [trace, labels = passLabels_](const OfSection& own, Side side, int line) {
            const int step = line < std::ssize(own.blame[side]) ? own.blame[side][line] : -1;
            return step >= 0 ? labels[trace.timeline().steps()[step].pass] : QString();
        });
    if (wanted_.pressure)
        add(kPressureWidth + 1, [](const OfSection& own, Side side, int line) {
            return own.pressure[side] ? pressureMarginAt(*own.pressure[side], line, own.scale) : QString();
        });
    if (wanted_.divergence)
        add(kDivergenceWidth + 1, [](const OfSection& own, Side side, int line) {
            return own.divergence[side] ? divergenceMarginAt(*own.divergence[side], line) : QString();
        });
    if (wanted_.values)
        add(widthOf(*wanted_.values), [owner = wanted_.values](const OfSection& own, Side side, int line) {
            return valueMarginAt(own.values[side], line);
        });
    return notes;
}

std::optional<int> DiffMargins::peakLineOf(const QString& function) const {
    for (const OfSection& own : *sections_)
        if (own.function == function && own.pressure[After])
            return own.pressure[After]->peakLine();
    return std::nullopt;
}

} // namespace irscope
