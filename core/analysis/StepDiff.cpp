#include "core/analysis/StepDiff.h"

#include "core/analysis/ReadingOrder.h"
#include "core/ir/names/Generated.h"
#include "core/replay/Replay.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

namespace irscope {
namespace {

constexpr qsizetype kMaxFailureLength = 600;

/// Returns how many it has dropped. The first is always kept.
std::size_t dropBeyond(int instructions, const Timeline& timeline, std::vector<Subject>& subjects) {
    const auto end = std::ranges::find_if(subjects, [&](const Subject& subject) {
        const bool isBeyond = instructions < 0;
        int size = 1;
        for (const int step : {subject.from, subject.to})
            if (const Change* version = timeline.versionAt(subject.part, step))
                size = std::max(size, version->instructions + 1);
        instructions -= size;
        return isBeyond;
    });
    const std::size_t dropped = subjects.end() - end;
    subjects.erase(end, subjects.end());
    return dropped;
}

/// Until it is inlined, a twin is where the work on its kernel goes on. Afterwards it is a mere copy.
bool isStillCalled(const Trace& trace, const QString& twin, int step) {
    const Change* kernel = trace.timeline().versionAt(PartKind::Function, kernelOfTwin(twin), step);
    const std::vector<std::string> callees = kernel != nullptr
                                                 ? trace.calls(*kernel).value_or(protocol::Calls()).callees
                                                 : std::vector<std::string>();
    return std::ranges::find(callees, twin.toStdString()) != callees.end();
}

/// They are folded only beside something that is not.
void foldGeneratedFunctions(std::vector<Section>& sections, const Trace& trace, const Functions& functions) {
    for (Section& section : sections) {
        const QString symbol = section.symbol();
        section.isFolded =
            section.diff.rows.size() > 1 && functions.isFolded(symbol) &&
            (kernelOfTwin(symbol).isEmpty() || !isStillCalled(trace, symbol, section.subject.to));
    }
    if (std::ranges::none_of(sections, [&](const Section& section) {
            return !section.isFolded && trace.timeline().parts()[section.subject.part].isCode();
        }))
        for (Section& section : sections)
            section.isFolded = false;
}

QString explainAbsence(const Timeline& timeline, const QString& function, const QString& name, int step) {
    QString absence = name + " does not exist at this step.";
    const std::optional<int> part = timeline.findPart(PartKind::Function, function);
    if (!part || timeline.parts()[*part].changes.empty())
        return absence;
    const std::vector<int>& changes = timeline.parts()[*part].changes;
    const auto later =
        std::ranges::upper_bound(changes, step, {}, [&](int each) { return timeline.change(each).step; });
    const bool isGone = later != changes.begin();
    const int other = timeline.change(isGone ? *std::prev(later) : *later).step;
    return absence + QString(isGone ? " It was removed at step %1, by %2." : " It comes at step %1, from %2.")
                         .arg(QString::number(other), timeline.passOf(other).key());
}

/// For a selection that changed nothing.
QString explainSameness(const Trace& trace, const Functions& functions, const Selection& selection,
                        bool hasText) {
    const auto& [step, wholePass, base, function] = selection;
    if (!hasText && !function.isEmpty())
        return explainAbsence(trace.timeline(), function, functions.nameOf(function), step);
    if (!base && trace.timeline().steps()[step].status == Status::Skipped)
        return "This pass was skipped.";
    if (!base && step == 0)
        return {};
    if (!base && std::ranges::any_of(stepsOf(trace.timeline(), selection), [&](int each) {
            return trace.timeline().steps()[each].changesIgcMetadata;
        }))
        return "Only the metadata that IGC keeps in memory changed. The Metadata pane shows how.";
    if (!function.isEmpty())
        return "Nothing changed in " + functions.nameOf(function) + u'.';
    return hasStaleMetadata(trace, step)
               ? "The IR did not change. IGC's own metadata may have: see the Metadata pane."
               : "Nothing changed.";
}

} // namespace

Result<StepDiff> diffOf(const Trace& trace, const Functions& functions, const Selection& selection,
                        const DiffOptions& options, int instructions, const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    const bool failed = timeline.steps()[selection.step].failed();
    std::vector<Subject> subjects = subjectsOf(timeline, selection);
    const bool changed = !subjects.empty();
    if (!changed)
        subjects = unchangedAt(timeline, selection.step, selection.function);
    sortForReading(subjects, timeline, functions);

    StepDiff diff;
    if (!failed) // what a failure points at may be anywhere
        diff.partsLeft = dropBeyond(instructions, timeline, subjects);
    diff.sections = TRY(compareParts(trace, subjects, options, stop));
    diff.verifierError = verifierErrorAt(trace, selection.step).value_or(std::nullopt);
    diff.summary = TRY(summarize(trace, selection, diff.sections));

    const auto isEqual = [](const Section& section) { return section.diff.empty(); };
    const bool differs = !std::ranges::all_of(diff.sections, isEqual);
    if (failed)
        diff.notice = describeStep(timeline, selection.step) +
                      " failed: " + toQString(TRY(trace.log(selection.step)).failure).left(kMaxFailureLength);
    else if (!changed)
        diff.notice = explainSameness(trace, functions, selection, !diff.sections.empty());
    else if (!differs && diff.partsLeft == 0)
        diff.notice = "Only numbering changed, or debug info or attachments that are not being compared.";
    if (differs) {
        for (const Section& section : diff.sections)
            if (isEqual(section))
                diff.onlyRenumbered << section.symbol();
        std::erase_if(diff.sections, isEqual);
    }
    if (selection.function.isEmpty() && !failed)
        foldGeneratedFunctions(diff.sections, trace, functions);
    return diff;
}

} // namespace irscope
