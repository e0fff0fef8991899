#include "core/compare/FirstDifference.h"

#include "core/diff/Footnotes.h"
#include "core/trace/StepNames.h"

#include <QRegularExpression>

#include <set>

namespace irscope::comparison {
namespace {

using Steps = std::array<int, 2>;

Side otherThan(Side side) {
    return side == Before ? After : Before;
}

/// Leaves a function's body, without what differs between devices and versions even for the same code.
void reduceToCode(Excerpt& excerpt) {
    hideDebugInfo(excerpt);
    hideAttachments(excerpt);
    std::erase_if(excerpt.lines, [](const Excerpt::Line& line) {
        return line.text.starts_with("; Function Attrs") || line.text.starts_with("declare ");
    });
    for (Excerpt::Line& line : excerpt.lines)
        if (const std::size_t group = line.text.rfind(" #");
            group != std::string::npos &&
            line.text.find_first_not_of("0123456789 {", group + 2) == std::string::npos)
            line.text.resize(group);
}

/// Ids and the numbers of nodes mean nothing across runs.
Result<Section> compareAcross(const Alignment& alignment, const Part& part, Steps steps, bool onlyCode) {
    std::array<Excerpt, 2> sides;
    std::array<DefinitionLookup, 2> definitions;
    for (const Side side : {Before, After}) {
        sides[side] = TRY(excerptAt(alignment.run(side), part, steps[side], {}));
        definitions[side] = TRY(alignment.run(side).definitionsAt(steps[side]));
        for (Excerpt::Line& line : sides[side].lines)
            line.id = 0;
        if (onlyCode)
            reduceToCode(sides[side]);
    }
    if (!onlyCode && part.kind != PartKind::Source)
        addFootnotes(sides, definitions, Order::AsReached);
    return Section{.subject = {.from = steps[Before], .to = steps[After]},
                   .title = titleOf(part),
                   .diff = compare(std::move(sides[Before]), std::move(sides[After]))};
}

/// The steps that changed a part. For a function, that is each of its dialects.
std::vector<int> stepsChanging(const Timeline& timeline, const Part& part) {
    std::set<int> steps;
    const std::optional<int> own = timeline.findPart(part.kind, part.name);
    for (const int form : part.isCode() ? timeline.formsOf(part.name)
                          : own         ? std::vector{*own}
                                        : std::vector<int>())
        for (const int change : timeline.parts()[form].changes)
            steps.insert(timeline.change(change).step);
    return {steps.begin(), steps.end()};
}

class Comparer {
public:
    explicit Comparer(const Alignment& alignment) : alignment_(alignment) {
        // Up to here the two have defined the same numbers alike, so equal texts mean the same.
        const auto definitionsOf = [&](Side side, int step) {
            const ContentId content = alignment.timeline(side).steps()[step].definitions;
            return content == 0 ? "" : alignment.run(side).text({.text = content}).value_or("");
        };
        const int count =
            std::min(alignment.timeline(Before).stepCount(), alignment.timeline(After).stepCount());
        while (sameUntil_ < count && definitionsOf(Before, sameUntil_) == definitionsOf(After, sameUntil_))
            ++sameUntil_;
    }

    Result<bool> differ(const Part& part, Steps steps, bool onlyCode) const {
        std::array<std::string, 2> texts;
        for (const Side side : {Before, After}) {
            const Timeline& timeline = alignment_.timeline(side);
            const Change* version = part.isCode() ? timeline.codeAt(part.name, steps[side])
                                                  : timeline.versionAt(part.kind, part.name, steps[side]);
            texts[side] = version != nullptr ? TRY(alignment_.run(side).text(*version)) : "";
        }
        if (texts[Before] == texts[After] && (onlyCode || std::max(steps[Before], steps[After]) < sameUntil_))
            return false;
        return !TRY(compareAcross(alignment_, part, steps, onlyCode)).diff.empty();
    }

    /// Goes through the part's changes in both runs, in the order of the alignment.
    Result<std::optional<FirstDifference>> firstDifferenceOf(const Part& part, bool onlyCode) const {
        const std::array changes{stepsChanging(alignment_.timeline(Before), part),
                                 stepsChanging(alignment_.timeline(After), part)};
        std::array<std::size_t, 2> next{0, 0};
        Steps state{-1, -1};
        while (next[Before] < changes[Before].size() || next[After] < changes[After].size()) {
            const Side side = next[After] == changes[After].size() ? Before
                              : next[Before] == changes[Before].size()
                                  ? After
                                  : earlier({changes[Before][next[Before]], changes[After][next[After]]});
            const Side other = otherThan(side);
            state[side] = changes[side][next[side]++];
            const int partner = alignment_.partnerOf(side, state[side]).value_or(kNone);
            if (next[other] < changes[other].size() && changes[other][next[other]] == partner)
                ++next[other];
            if (partner > state[other] &&
                (next[other] == changes[other].size() || partner < changes[other][next[other]]))
                state[other] = partner;
            if (TRY(differ(part, state, onlyCode)))
                return FirstDifference{.kind = part.kind,
                                       .name = part.name,
                                       .side = side,
                                       .steps = state,
                                       .row = alignment_.rowOf(side, state[side])};
        }
        return std::nullopt;
    }

    Side earlier(Steps steps) const {
        if (const std::optional<int> partner = alignment_.partnerOf(Before, steps[Before]))
            return *partner <= steps[After] ? Before : After;
        if (const std::optional<int> partner = alignment_.partnerOf(After, steps[After]))
            return steps[Before] <= *partner ? Before : After;
        return alignment_.rowOf(Before, steps[Before]) <= alignment_.rowOf(After, steps[After]) ? Before
                                                                                                : After;
    }

    /// In the first run's steps.
    int timeOf(const FirstDifference& difference) const {
        for (int step = difference.step(); difference.side == After && step >= 0; --step)
            if (const std::optional<int> partner = alignment_.partnerOf(After, step))
                return *partner;
        return difference.step();
    }

private:
    const Alignment& alignment_;
    int sameUntil_ = 0;
};

/// Those of either run, with a function only once. As machine code it stands for its IR too.
std::vector<Part> partsOf(const Alignment& alignment, const QString& function) {
    std::vector<Part> parts;
    std::set<std::pair<PartKind, QString>> seen;
    for (const Side side : {Before, After})
        for (const Part& part : alignment.timeline(side).parts())
            if (const PartKind kind = part.isCode() ? PartKind::MachineFunction : part.kind;
                kind != PartKind::Source &&
                (function.isEmpty() || (part.isCode() && part.name == function)) &&
                seen.emplace(kind, part.name).second)
                parts.push_back({.kind = kind, .name = part.name});
    std::ranges::stable_partition(parts, &Part::isCode);
    return parts;
}

int firstStepWithIr(const Timeline& timeline) {
    const auto found = std::ranges::find(timeline.parts(), PartKind::Function, &Part::kind);
    return found != timeline.parts().end() ? timeline.change(found->changes.front()).step : 0;
}

} // namespace

Result<FirstDifferences> findFirstDifferences(const Alignment& alignment, const QString& function,
                                              const std::stop_token& stop) {
    const Comparer comparer(alignment);
    const Steps start{firstStepWithIr(alignment.timeline(Before)),
                      firstStepWithIr(alignment.timeline(After))};
    FirstDifferences differences{.onlyCode = alignment.run(Before).job().plan.target.toString() !=
                                             alignment.run(After).job().plan.target.toString()};
    for (const Part& part : partsOf(alignment, {}))
        if (!differences.onlyCode && TRY(comparer.differ(part, start, false)))
            differences.onlyCode = !part.isCode() || !TRY(comparer.differ(part, start, true));

    for (const Part& part : partsOf(alignment, function)) {
        if (stop.stop_requested())
            return fail("cancelled");
        if (differences.onlyCode && !part.isCode())
            continue;
        if (std::optional<FirstDifference> difference =
                TRY(comparer.firstDifferenceOf(part, differences.onlyCode)))
            differences.all.push_back(*std::move(difference));
    }
    std::ranges::stable_sort(differences.all, {}, [&](const FirstDifference& difference) {
        // Of the parts that one step changes, the one that it ran on comes first.
        return std::pair(comparer.timeOf(difference), !alignment.timeline(difference.side)
                                                           .unitOf(difference.step())
                                                           .functions.contains(difference.name));
    });
    return differences;
}

QString describe(const Alignment& alignment, const FirstDifference& difference) {
    const Timeline& timeline = alignment.timeline(difference.side);
    const Side other = otherThan(difference.side);
    const std::optional<int> partner = alignment.partnerOf(difference.side, difference.step());
    const auto nameOf = [](Side side) { return side == Before ? "the first run" : "the second run"; };
    const QString text = QString("%1 parts at %2, step %3 of %4")
                             .arg(titleOf({.kind = difference.kind, .name = difference.name}),
                                  passLabelOf(timeline, difference.step()),
                                  QString::number(difference.step()), nameOf(difference.side));
    if (!partner)
        return text + ", which " + nameOf(other) + " lacks";
    return alignment.timeline(other).steps()[*partner].status == Status::Skipped
               ? text + ", which " + nameOf(other) + " skips"
               : text;
}

Result<std::vector<Section>> diffOf(const Alignment& alignment, const FirstDifference& difference,
                                    bool onlyCode) {
    return compareAcross(alignment, {.kind = difference.kind, .name = difference.name}, difference.steps,
                         onlyCode)
        .map([](Section section) { return std::vector{std::move(section)}; });
}

Result<std::vector<Section>> diffAtRow(const Alignment& alignment, int row, const QString& function,
                                       bool onlyCode, const std::stop_token& stop) {
    std::vector<Section> sections;
    for (const Part& part : partsOf(alignment, function)) {
        if (stop.stop_requested() || (onlyCode && !part.isCode()))
            break;
        const QString own = part.isCode() ? part.name : QString();
        Section section = TRY(
            compareAcross(alignment, part,
                          {alignment.stepAt(Before, row, own), alignment.stepAt(After, row, own)}, onlyCode));
        if (!section.diff.empty() || !function.isEmpty())
            sections.push_back(std::move(section));
    }
    return sections;
}

} // namespace irscope::comparison
