#include "core/replay/Sass.h"

#include "core/engines/Ptxas.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Toolkits.h"

#include <QRegularExpression>
#include <QSet>
#include <QtEndian>

namespace irscope {
namespace {

using protocol::ListingKind;

/// The text of each section of nvdisasm's output whose name has the prefix, by the rest of its name.
std::vector<std::pair<QString, QString>> sectionsOf(const QString& output, const QString& prefix) {
    std::vector<std::pair<QString, QString>> sections;
    for (const QString& section : output.split("\n//--------------------- "))
        if (section.startsWith(prefix))
            sections.emplace_back(section.section(u' ', 0, 0).mid(prefix.size()), section.section(u'\n', 1));
    return sections;
}

/// ptxas lists its spills and fills as pairs of words: 1, and the address. Older versions list none.
QSet<quint32> annotatedSpillsIn(const QString& info) {
    static const QRegularExpression data(R"(\.(word|byte)\s+(0x.*))");
    QByteArray bytes;
    const QString annotations =
        info.section("EIATTR_ANNOTATIONS", 1).section("//-----", 0, 0).section("....[0]....", 1);
    for (const QRegularExpressionMatch& match : data.globalMatch(annotations))
        for (const QString& number : match.captured(2).split(u',')) {
            const quint32 value = qToLittleEndian(number.trimmed().toUInt(nullptr, 16));
            bytes.append(reinterpret_cast<const char*>(&value), match.captured(1) == "word" ? 4 : 1);
        }
    QSet<quint32> addresses;
    for (qsizetype at = 0; at + 8 <= bytes.size() && qFromLittleEndian<quint32>(&bytes[at]) == 1; at += 8)
        addresses << qFromLittleEndian<quint32>(&bytes[at + 4]);
    return addresses;
}

/// `guessesSpills` takes every access to the stack for one.
std::string listingOfSection(const QString& code, const QSet<quint32>& spills, bool guessesSpills) {
    static const QRegularExpression instruction(R"(\A\s*/\*([0-9a-f]+)\*/\s+(.*?)\s*(\(\*.*\*\))?\s*;)");
    static const QRegularExpression ptxLine(R"(//## File ".nv_debug_ptx_txt[^"]*", line (\d+))");
    static const QRegularExpression stackAccess(R"(\b(STL|LDL)\b)");
    QStringList lines;
    QString origin;
    for (const QString& line : code.split(u'\n', Qt::SkipEmptyParts)) {
        if (const QRegularExpressionMatch place = ptxLine.match(line); place.hasMatch()) {
            origin = " // $" + place.captured(1);
        } else if (const QRegularExpressionMatch match = instruction.match(line); match.hasMatch()) {
            const QString access = stackAccess.match(match.captured(2)).captured();
            const bool isSpill = !access.isEmpty() &&
                                 (guessesSpills || spills.contains(match.captured(1).toUInt(nullptr, 16)));
            lines << u'\t' + match.captured(2) + " ; // " + match.captured(1) +
                         (!isSpill          ? ""
                          : access == "STL" ? " spill"
                                            : " fill") +
                         (isSpill && guessesSpills ? " (inferred)" : "") + origin;
        } else if (!line.startsWith(".text.")) {
            lines << line;
        }
    }
    // The NOPs at the end only pad the section.
    while (!lines.empty() && (lines.back().startsWith("\tNOP") || lines.back().endsWith(u':')))
        lines.pop_back();
    return toBytes(lines.join(u'\n') + u'\n');
}

bool reportsSpills(const QString& report, const QString& function) {
    return report.contains(QRegularExpression("properties for " + QRegularExpression::escape(function) +
                                              R"(\n.* [1-9]\d* bytes spill stores)"));
}

} // namespace

bool Sass::isMissingFrom(const Trace& trace) const {
    return trace.hasArtifact(toString(ListingKind::Ptx)) && !trace.hasArtifact(toString(ListingKind::Sass));
}

Result<> Sass::replay(const Trace& trace, const ReplayOptions& options,
                      std::vector<Artifact>& fetched) const {
    const QString nvdisasm = TRY(findCudaTool("nvdisasm"));
    const Artifact ptx = TRY(trace.artifact(toString(ListingKind::Ptx), {})).value_or(Artifact());
    const Assembled assembled = TRY(assemblePtx(ptx.text, trace.job(), options.stop));

    const ScratchFolder folder;
    TRY(folder.check());
    TRY(saveFile(folder.filePath("module.cubin"), assembled.cubin));
    const Captured run =
        TRY(captureProgram({.program = nvdisasm,
                            .arguments = {"--print-line-info-ptx", folder.filePath("module.cubin")},
                            .limits = limitsOf(trace.job().options, options.stop)}));
    if (!run.exit.succeeded())
        return fail("nvdisasm " + run.exit.describe() + ": " + toQString(run.errors).simplified(),
                    "It has to be at least as new as ptxas.");

    const QString output = toQString(run.output);
    QHash<QString, QSet<quint32>> spills;
    for (const auto& [function, info] : sectionsOf(output, ".nv.info."))
        spills[function] = annotatedSpillsIn(info);
    for (const auto& [function, code] : sectionsOf(output, ".text.")) {
        const QSet<quint32> own = spills.value(function);
        fetched.push_back(
            {.kind = toString(ListingKind::Sass),
             .name = function,
             .text = listingOfSection(code, own, own.empty() && reportsSpills(assembled.report, function))});
    }
    if (fetched.empty())
        return fail("there is no SASS: ptxas has kept no function",
                    "Mark at least one function as a kernel.");
    return {};
}

} // namespace irscope
