#include "core/analysis/ReadingOrder.h"

namespace irscope {
namespace {

bool hasBody(const Timeline& timeline, const Subject& subject) {
    return std::ranges::any_of(std::array{subject.from, subject.to}, [&](int step) {
        const Change* version = timeline.versionAt(subject.part, step);
        return version != nullptr && version->layout != 0;
    });
}

} // namespace

void sortForReading(std::vector<Subject>& subjects, const Timeline& timeline, const Functions& functions) {
    enum class Rank : std::uint8_t { Source, Kernel, Helper, Twin, Library, NoCode };
    const auto rankOf = [&](const Subject& subject) {
        const Part& part = timeline.parts()[subject.part];
        if (!part.isCode() || !hasBody(timeline, subject))
            return part.kind == PartKind::Source ? Rank::Source : Rank::NoCode;
        constexpr std::array kByRole{Rank::Kernel, Rank::Helper, Rank::Twin, Rank::Library};
        return kByRole.at(static_cast<std::size_t>(functions.roleOf(part.name)));
    };
    std::vector<std::pair<Rank, Subject>> ranked;
    ranked.reserve(subjects.size());
    for (const Subject& subject : subjects)
        ranked.emplace_back(rankOf(subject), subject);
    std::ranges::stable_sort(ranked, {}, &std::pair<Rank, Subject>::first);
    std::ranges::transform(ranked, subjects.begin(), &std::pair<Rank, Subject>::second);
}

QString firstFunctionOf(const Timeline& timeline, const Selection& selection, const Functions& functions) {
    if (!selection.function.isEmpty())
        return selection.function;
    std::vector<Subject> subjects = subjectsOf(timeline, selection);
    sortForReading(subjects, timeline, functions);
    for (const Subject& subject : subjects)
        if (timeline.parts()[subject.part].isCode() && hasBody(timeline, subject))
            return timeline.parts()[subject.part].name;
    QStringList ofUnit = timeline.unitOf(selection.step).functions;
    ofUnit.removeIf(
        [&](const QString& function) { return !functions.all().contains(function); }); // declarations
    return functions.sorted(ofUnit).value(0);
}

} // namespace irscope
