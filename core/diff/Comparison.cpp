#include "core/diff/Comparison.h"

#include "core/diff/Footnotes.h"

#include <map>

namespace irscope {
namespace {

bool isWanted(const Part& part, const QString& function) {
    return function.isEmpty() || (part.isCode() && part.name == function);
}

/// Drops what the others already tell: the source that IR has replaced, and the IR behind new machine code.
std::vector<Subject> tidied(const Timeline& timeline, std::vector<Subject> subjects) {
    const auto partOf = [&](const Subject& subject) -> const Part& { return timeline.parts()[subject.part]; };
    QHash<QString, int> newestForms;
    for (const Subject& subject : subjects)
        if (partOf(subject).kind == PartKind::MachineFunction &&
            timeline.versionAt(subject.part, subject.from) == nullptr)
            newestForms[partOf(subject).name] = subject.part;
    const bool several = subjects.size() > 1;
    std::erase_if(subjects, [&](const Subject& subject) {
        const Part& part = partOf(subject);
        return (part.kind == PartKind::Source && several) ||
               (part.isCode() && newestForms.value(part.name, subject.part) != subject.part);
    });
    std::ranges::stable_sort(subjects, {}, [&](const Subject& subject) { return partOf(subject).kind; });
    return subjects;
}

} // namespace

QString titleOf(const Part& part) {
    switch (part.kind) {
    case PartKind::Source: return part.dialect->traits().isOfJit ? part.dialect->title() : part.name;
    case PartKind::Header: return part.dialect == &llvmIr() ? "target" : (part.name + " module").trimmed();
    case PartKind::Type: return u'%' + part.name;
    case PartKind::NamedMetadata: return u'!' + part.name;
    default: return u'@' + part.name;
    }
}

Result<Excerpt> excerptAt(const Trace& trace, const Part& part, int step, const DiffOptions& options) {
    const Timeline& timeline = trace.timeline();
    // Until a function has reached a later dialect, the one before stands for it.
    const Change* version = part.kind == PartKind::MachineFunction
                                ? timeline.codeAt(part.name, step)
                                : timeline.versionAt(part.kind, part.name, step);
    if (version == nullptr)
        return Excerpt();
    const std::string text = TRY(trace.text(*version));
    Excerpt excerpt = Excerpt::of(text, timeline.dialectOf(*version), TRY(trace.layout(*version)).lineIds);
    if (!options.debugInfo)
        hideDebugInfo(excerpt);
    if (!options.attachments)
        hideAttachments(excerpt);
    return excerpt;
}

std::vector<Subject> changedBetween(const Timeline& timeline, int from, int to, const QString& function) {
    std::vector<Subject> subjects;
    for (int part = 0; part < std::ssize(timeline.parts()); ++part)
        if (isWanted(timeline.parts()[part], function) &&
            timeline.versionAt(part, from) != timeline.versionAt(part, to))
            subjects.push_back({.part = part, .from = from, .to = to});
    return tidied(timeline, std::move(subjects));
}

std::vector<Subject> changedBy(const Timeline& timeline, std::span<const int> steps,
                               const QString& function) {
    std::vector<Subject> subjects;
    std::map<int, std::size_t> latest;
    for (const int step : steps) {
        for (const Change& change : timeline.changesOf(step)) {
            if (!isWanted(timeline.parts()[change.part], function))
                continue;
            // Runs that follow each other with no other pass's change between them make one diff.
            const auto earlier = latest.find(change.part);
            if (earlier != latest.end() && timeline.versionAt(change.part, subjects[earlier->second].to) ==
                                               timeline.versionAt(change.part, step - 1)) {
                subjects[earlier->second].to = step;
            } else {
                latest[change.part] = subjects.size();
                subjects.push_back({.part = change.part, .from = step - 1, .to = step});
            }
        }
    }
    return tidied(timeline, std::move(subjects));
}

std::vector<Subject> unchangedAt(const Timeline& timeline, int step, const QString& function) {
    const QStringList functions =
        function.isEmpty() ? timeline.unitOf(step).functions : QStringList{function};
    std::vector<Subject> subjects;
    for (const int index : timeline.partsAt(step)) {
        const Part& part = timeline.parts()[index];
        const bool isOutdated = part.isCode() && timeline.codeAt(part.name, step)->part != index;
        const bool isOfUnit = functions.empty() || part.kind == PartKind::Source ||
                              (part.isCode() && functions.contains(part.name));
        if (isOfUnit && !isOutdated)
            subjects.push_back({.part = index, .from = step, .to = step});
    }
    return subjects;
}

Result<std::vector<Section>> compareParts(const Trace& trace, const std::vector<Subject>& subjects,
                                          const DiffOptions& options, const std::stop_token& stop) {
    std::vector<Section> sections;
    for (const Subject& subject : subjects) {
        if (stop.stop_requested())
            break;
        const Part& part = trace.timeline().parts()[subject.part];
        if (!options.debugInfo && part.name.startsWith("llvm.dbg."))
            continue;
        std::array<Excerpt, 2> sides;
        std::array<DefinitionLookup, 2> definitions;
        for (const Side side : {Before, After}) {
            const int step = side == Before ? subject.from : subject.to;
            sides[side] = TRY(excerptAt(trace, part, step, options));
            definitions[side] = TRY(trace.definitionsAt(step));
        }
        if (part.kind != PartKind::Source)
            addFootnotes(sides, definitions,
                         part.kind == PartKind::NamedMetadata ? Order::AsReached : Order::ByNumber);
        sections.push_back({.subject = subject,
                            .title = titleOf(part),
                            .diff = compare(std::move(sides[Before]), std::move(sides[After]), options.raw)});
    }
    return sections;
}

} // namespace irscope
