#include "core/source/SourceLinks.h"

#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

/// The first of the locations whose file can be found, with those after it.
Result<SourceLine> firstWithFile(const Job& job, std::span<const SourceLocation> locations) {
    for (std::size_t index = 0;; ++index) {
        Result<std::string> file = sourceOf(job, locations[index]);
        if (file)
            return SourceLine{.locations = {locations.begin() + index, locations.end()},
                              .file = *std::move(file)};
        if (index + 1 == locations.size())
            return fail("this comes from " + locations[index].toString() + ", but " + file.error().cause,
                        file.error().remedy);
    }
}

/// The code in the selection's diff, with the wanted function first.
std::vector<Subject> codeInDiff(const Timeline& timeline, const CodeQuery& query) {
    std::vector<Subject> subjects = subjectsOf(timeline, query.selection);
    if (subjects.empty())
        subjects = unchangedAt(timeline, query.selection.step, query.selection.function);
    std::erase_if(subjects, [&](const Subject& subject) { return !timeline.parts()[subject.part].isCode(); });
    std::ranges::stable_partition(subjects, [&](const Subject& subject) {
        return timeline.parts()[subject.part].name == query.function;
    });
    return subjects;
}

Result<CodeLines> codeLinesIn(const SourceMap& map, const Subject& subject, const SourceLocation& location) {
    const Timeline& timeline = map.trace().timeline();
    CodeLines found{.function = timeline.parts()[subject.part].name};
    for (const Side side : {After, Before}) {
        const int step = side == After ? subject.to : subject.from;
        // At instruction selection, the machine code has the IR for its earlier side.
        const Change* version = timeline.versionAt(subject.part, step);
        version = version != nullptr ? version : timeline.codeAt(found.function, step);
        if (version == nullptr || version->layout == 0)
            continue;
        const std::shared_ptr<const FunctionSources> sources = TRY(map.sourcesOf(*version));
        for (const int line : sources->linesFrom(location)) {
            found.lines.push_back({.function = found.function, .side = side, .line = line});
            found.inferred |= sources->inferred;
        }
    }
    return found;
}

} // namespace

QString SourceLine::describe() const {
    const auto nameOf = [](const SourceLocation& location) {
        return QFileInfo(location.file).fileName() + u':' + QString::number(location.line);
    };
    const SourceLocation& own = locations.front();
    // The call in another file, else the nearest one. The outermost may be just a kernel's call of its twin.
    const auto elsewhere =
        std::ranges::find_if(locations, [&](const SourceLocation& each) { return each.file != own.file; });
    const SourceLocation& call =
        elsewhere != locations.end() ? *elsewhere : locations[locations.size() > 1 ? 1 : 0];
    return nameOf(own) + (call.isOnLineOf(own)    ? QString()
                          : call.file == own.file ? ", inlined at line " + QString::number(call.line)
                                                  : ", inlined at " + nameOf(call));
}

QString SourceLine::text() const {
    const std::vector<std::string_view> lines = splitLines(file);
    const int line = locations.front().line;
    return line >= 1 && line <= std::ssize(lines) ? toQString(trimmed(lines[line - 1])) : QString();
}

Result<SourceLine> sourceLineOf(const SourceMap& map, std::span<const history::Spot> instructions) {
    for (const history::Spot& spot : instructions) {
        const Change* version = map.trace().timeline().versionAt(spot.function, *spot.dialect, spot.step);
        if (version == nullptr || version->layout == 0)
            continue;
        const std::shared_ptr<const FunctionSources> sources = TRY(map.sourcesOf(*version));
        if (sources->at(spot.line).empty())
            continue;
        SourceLine line = TRY(firstWithFile(map.trace().job(), sources->at(spot.line)));
        line.inferred = sources->inferred;
        return line;
    }
    return fail("the compiler gives no source line for this instruction");
}

std::optional<Result<SourceLine>> sourceLineSpelledIn(std::string_view line, const Job& job) {
    static const QRegularExpression spelled(R"re( loc\("([^"]+)":(\d+):(\d+)\)(?!.* loc\())re");
    const QRegularExpressionMatch match = spelled.match(toQString(line));
    if (!match.hasMatch())
        return std::nullopt;
    const QFileInfo file(match.captured(1));
    const SourceLocation location{.directory = file.path(),
                                  .file = file.fileName(),
                                  .line = match.captured(2).toInt(),
                                  .column = match.captured(3).toInt()};
    return firstWithFile(job, {&location, 1});
}

QString quoteSource(const Job& job, const SourceLocation& location, const QString& text) {
    return (location.file == job.input.fileName() ? "line " : QFileInfo(location.file).fileName() + u':') +
           QString::number(location.line) + ": " + text.simplified();
}

QString quoteSourceOf(const SourceMap* map, const history::Spot& instruction) {
    const Result<SourceLine> line = map != nullptr ? sourceLineOf(*map, {&instruction, 1}) : fail("");
    return line ? quoteSource(map->trace().job(), line->locations.front(), line->text()) : QString();
}

Result<SourceLine> definitionOf(const Trace& trace, const QString& function) {
    const Timeline& timeline = trace.timeline();
    if (const std::optional<int> part = timeline.findPart(PartKind::Function, function)) {
        for (const int index : timeline.parts()[*part].changes) {
            const Change& version = timeline.change(index);
            const metadata::Nodes nodes(TRY(trace.definitionsAt(version.step)));
            const std::string header = TRY(trace.calls(version)).header;
            if (std::optional<SourceLocation> location = locationOf(header, nodes)) {
                location->file = sourceNameOf(trace.job(), location->file);
                return firstWithFile(trace.job(), {&*location, 1});
            }
        }
    }
    return fail("this function has no debug info", "Click an instruction of another function.");
}

Result<CodeLines> codeLinesOf(const SourceMap& map, const Functions& functions, const CodeQuery& query,
                              const std::stop_token& stop) {
    const Timeline& timeline = map.trace().timeline();
    std::vector<Subject> subjects = codeInDiff(timeline, query);
    const std::size_t inDiff = subjects.size();
    const int step = query.selection.step;
    for (const QString& function :
         query.searchesAllFunctions ? QStringList{query.function} + functions.all() : QStringList())
        if (const Change* version = timeline.codeAt(function, step))
            subjects.push_back({.part = version->part, .from = -1, .to = step});

    for (const SourceLocation& location : query.locations) {
        for (std::size_t index = 0; index < subjects.size() && !stop.stop_requested(); ++index) {
            CodeLines found = TRY(codeLinesIn(map, subjects[index], location));
            found.isInDiff = index < inDiff;
            if (!found.lines.empty())
                return found;
        }
    }
    return CodeLines();
}

Result<AssemblyLines> assemblyLinesOf(const SourceMap& map, const Links& links, const QString& kernel,
                                      const SourceLocation& location) {
    const Change* version = map.trace().timeline().versionAt(PartKind::Function, kernel, links.irStep);
    if (version == nullptr || links.ir.empty())
        return AssemblyLines();
    const std::shared_ptr<const FunctionSources> sources = TRY(map.sourcesOf(*version));
    AssemblyLines found{.inferred = sources->inferred};
    const std::vector<int>& irLines = found.lines[Links::Ir] = sources->linesFrom(location);
    for (const Links::Lineage& lineage : links.lineages) {
        if (!std::ranges::binary_search(irLines, lineage[Links::Ir]))
            continue;
        found.inferred |= links.inferred[Links::Assembly].contains(lineage[Links::Assembly]);
        for (const Links::Level level : {Links::Assembly, Links::Visa})
            if (lineage[level] >= 0)
                found.lines[level].push_back(lineage[level]);
    }
    for (std::vector<int>& lines : found.lines) {
        std::ranges::sort(lines);
        lines.erase(std::ranges::unique(lines).begin(), lines.end());
    }
    return found;
}

} // namespace irscope
