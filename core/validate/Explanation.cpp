#include "core/validate/Explanation.h"

#include "core/trace/StepNames.h"

namespace irscope::validate {
namespace {

constexpr qsizetype kMostUnsupportedNames = 3;

QString nameOfStep(const Timeline& timeline, int step) {
    return QString("step %1 (%2)").arg(step).arg(timeline.passOf(step).key());
}

QString counted(std::uint64_t count, const char* one, const char* many) {
    return QString("%L1 %2").arg(count).arg(count == 1 ? one : many);
}

QString sentenceOn(const Trace& trace, int step, const protocol::Fault& fault, const Launch& launch,
                   const QString& location) {
    if (fault.kind == protocol::Fault::Kind::Unsupported || launch.groups.empty())
        return "The interpreter does not know " + toQString(fault.message) + '.';
    QString sentence = "Work-item " +
                       toQString(protocol::nameOfWorkItem(fault.workItem, launch.groups, launch.groupSize)) +
                       ' ' + toQString(fault.message);
    const std::optional<CodeLine> line = lineOf(trace, step, fault.place).value_or(std::nullopt);
    if (!location.isEmpty())
        sentence += ", at " + location;
    else if (line)
        sentence +=
            QString(", at `%1` in %2")
                .arg(line->text.section(", !", 0, 0), (*shortNamesOf(trace.timeline()))(line->function));
    return sentence +
           (fault.kind == protocol::Fault::Kind::Endless ? ". It may be in an endless loop." : ".");
}

QString headlineOf(const Trace& trace, const Validation& validation) {
    const Timeline& timeline = trace.timeline();
    const protocol::KernelChecked& checked = validation.checked;
    const int step = validation.stepOfFinding();
    // Between the two lie versions that could not be run.
    const QString culprit = checked.lastGood + 1 < checked.culprit
                                ? QString("One of the steps from %1 to %2 (%3)")
                                      .arg(validation.steps[checked.lastGood + 1])
                                      .arg(step)
                                      .arg(timeline.passOf(step).key())
                                : QString("%1, at step %2,").arg(timeline.passOf(step).key()).arg(step);
    const bool isUsersMeasure = validation.strictness.isExact || !validation.strictness.tolerance.empty();
    switch (validation.verdict()) {
    case Verdict::Same:
        return "The kernel computes the same up to " +
               nameOfStep(timeline, validation.checkedThrough().value_or(step)) + '.';
    case Verdict::WrongValue:
        return culprit + (isUsersMeasure
                              ? " is where the numbers first move. The compiler may be allowed to move them."
                              : " changes what the kernel computes.");
    case Verdict::UndefinedBehaviour: return culprit + " brings in undefined behaviour.";
    case Verdict::MorePoison:
        return culprit + " makes a value poison or undef that was defined. No number has changed, so this is "
                         "only a warning.";
    case Verdict::UndefinedInput:
        return "The kernel itself is undefined on this launch, so no pass is to blame.";
    case Verdict::NothingWritten:
        return "The kernel wrote nothing on any launch that was tried, so nothing was compared.";
    case Verdict::Unsupported: return "The kernel could not be checked.";
    }
    return {};
}

QString findingOf(const Trace& trace, const Validation& validation) {
    const protocol::KernelChecked& checked = validation.checked;
    QStringList sentences;
    if (checked.fault)
        sentences << sentenceOn(trace, validation.stepOfFinding(), *checked.fault, checked.launch,
                                toQString(validation.location));
    else if (validation.verdict() == Verdict::UndefinedInput)
        sentences << "All that it writes is poison or uninitialised.";
    if (const std::optional<protocol::Difference>& difference = checked.difference) {
        sentences << QString("%1[%2] should be %3, and is %4.")
                         .arg(toQString(difference->buffer), toQString(difference->element),
                              toQString(difference->expected), toQString(difference->actual));
        if (!checked.fault)
            sentences << "Work-item " + validation.workItem() + " writes it.";
        if (difference->count > 1)
            sentences << QString("%L1 elements differ in all.").arg(difference->count);
    }
    if (validation.verdict() == Verdict::UndefinedInput || validation.verdict() == Verdict::NothingWritten)
        sentences << "The launch was " + describeSizes(checked.launch) +
                         ". If the kernel needs other sizes or arguments, give them.";
    return sentences.join(u' ');
}

QString extentOf(const Trace& trace, const Validation& validation) {
    const protocol::KernelChecked& checked = validation.checked;
    const std::optional<int> through = validation.checkedThrough();
    if (!through)
        return "No step was checked.";
    QStringList sentences;
    sentences << QString("Steps %1 to %2 were checked against step %1, on %3 with %4 in all.")
                     .arg(validation.referenceStep())
                     .arg(validation.isAlarm() ? validation.stepOfFinding() : *through)
                     .arg(counted(checked.launches, "launch", "launches"),
                          counted(checked.workItems - checked.leftOut, "work-item", "work-items"));
    if (checked.leftOut > 0)
        sentences << QString("Another %L1 were left out, since the kernel is undefined on their inputs.")
                         .arg(checked.leftOut);
    if (checked.undefinedElements > 0)
        sentences << QString("Of %L1 results, %L2 are undefined in the kernel itself, and were not compared.")
                         .arg(checked.elements)
                         .arg(checked.undefinedElements);
    if (validation.isAlarm())
        return sentences.join(u' ');

    if (const auto skipped =
            std::count(checked.marks.begin() + checked.reference, checked.marks.end(), Mark::NotChecked);
        skipped > 0) {
        QStringList names;
        std::ranges::transform(checked.unsupported, std::back_inserter(names), toQString);
        sentences << QString("Of its %1 versions, %2 not run: ")
                             .arg(checked.marks.size() - checked.reference)
                             .arg(counted(skipped, "was", "were")) +
                         (names.empty() ? "that would have taken too long."
                                        : "the interpreter does not know " +
                                              names.mid(0, kMostUnsupportedNames).join(", ") + '.');
    }
    if (validation.reachesMachineCode)
        sentences << QString("It becomes machine code at %1; machine code was not run.")
                         .arg(nameOfStep(trace.timeline(), validation.lastStep + 1));
    sentences << "Passing on these inputs is no proof.";
    return sentences.join(u' ');
}

} // namespace

QString toString(Verdict verdict) {
    return std::array{"same",        "wrong-value",     "undefined-behaviour",
                      "more-poison", "undefined-input", "nothing-written",
                      "unsupported"}
        .at(static_cast<std::size_t>(verdict));
}

QString Explanation::toString() const {
    return headline + u' ' + finding + (finding.isEmpty() ? "" : " ") + extent;
}

Explanation explain(const Trace& trace, const Validation& validation) {
    return {.headline = headlineOf(trace, validation),
            .finding = findingOf(trace, validation),
            .extent = extentOf(trace, validation)};
}

QString describeFault(const Trace& trace, int step, const protocol::KernelExecuted& executed,
                      const ReplayOptions& options) {
    const std::optional<protocol::Fault>& fault = executed.fault;
    return fault ? sentenceOn(trace, step, *fault, executed.launch,
                              fault->isUndefinedBehaviour() ? sourceOf(trace, step, *fault, options)
                                                            : QString())
                 : QString();
}

QString listWritten(const protocol::KernelExecuted& executed) {
    constexpr std::size_t kValuesOfLine = 8;
    std::string text;
    for (const protocol::BufferContents& buffer : executed.buffers)
        for (const protocol::BufferContents::Range& range : buffer.written)
            for (std::size_t index = 0; index < range.values.size(); ++index) {
                if (index % kValuesOfLine == 0)
                    text += buffer.name + '[' + std::to_string(range.first + index) + "]:";
                text += ' ' + range.values[index];
                if ((index + 1) % kValuesOfLine == 0 || index + 1 == range.values.size())
                    text += '\n';
            }
    return toQString(text);
}

} // namespace irscope::validate
