#include "core/assembly/Statistics.h"

#include "core/Files.h"
#include "core/ScratchFolder.h"
#include "core/Text.h"
#include "core/engine/Worker.h"

#include <QRegularExpression>
#include <QStandardPaths>

#include <array>

namespace irscope {
namespace {

struct Figure {
    const char* name;
    const char* phrase;
    const char* pattern; ///< its one capture that matches is the number
};

// clang-format off
/// Each is looked for in the kernel's listing, and in what else the compiler and ptxas wrote about it.
constexpr auto kFigures = std::to_array<Figure>({
    {"simdWidth", "SIMD%1", R"(^simdWidth (\d+)|\.amdhsa_wavefront_size(32) 1|\.wavefront_size: +(\d+))"},
    {"registers", "%1 registers", R"(numGRF=(\d+)|; NumVgprs: (\d+)$|\.vgpr_count: +(\d+)$|Used (\d+) registers)"},
    {"scalarRegisters", "%1 scalar registers", R"(; (?:Total)?NumSgprs: (\d+)$|\.sgpr_count: +(\d+)$)"},
    {"spillBytes", "%1 B spilled", R"(^//\.spill size (\d+)|(\d+) bytes spill stores)"},
    {"spilledRegisters", "%1 registers spilled", R"(\.vgpr_spill_count: +(\d+))"},
    {"spilledScalarRegisters", "%1 scalar registers spilled", R"(\.sgpr_spill_count: +(\d+))"},
    {"scratchBytes", "%1 B scratch", R"(; ScratchSize: (\d+)$|^//\.private memory size (\d+)|__local_depot\d+\[(\d+)\]|(\d+) bytes stack frame)"},
    {"localMemoryBytes", "%1 B local memory", R"(; LDSByteSize: (\d+) |(\d+) bytes smem)"},
    {"localMemoryKb", "%1 KB local memory", R"(\.kernel_attr SLMSize=(\d+))"},
    {"occupancy", "occupancy %1", R"(; Occupancy: (\d+)$)"},
});

/// The first that matches an opcode.
constexpr auto kClasses = std::to_array<std::pair<const char*, const char*>>({
    {"wait", R"(^(sync|nop|wait|s_(waitcnt|wait_|nop|delay|clause|barrier)|bar\b|barrier|membar|fence|OpControlBarrier))"},
    {"memory", R"(^(send|ld\b|st\b|atom|red\b|tex|su(ld|st)|s_(buffer_)?load|(global|flat|buffer|scratch|ds|image|tbuffer)_|Op(Load|Store|Atomic)))"},
    {"control", R"(^(goto|join|jmpi|if|else|endif|while|break|cont|call|ret|halt|bra|exit|s_(c?branch|endpgm|s\w+pc)|Op(Branch|Return|Switch|FunctionCall)))"},
    {"move", R"(^(mov|sel|csel|cvt|[sv]_(dual_)?(mov|cndmask|cselect|cvt|read|write|accvgpr)))"},
    {"arithmetic", ""},
});
// clang-format on

QString classOf(std::string_view instruction) {
    // Past a predicate, as in "(W) mov" and "@%p1 bra", or a result, as in "%5 = OpLoad".
    static const QRegularExpression opcode(R"(^(?:\([^)]*\)\s*|@\S+\s+|%\S+ = )?(\S+))");
    static const auto patterns = [] {
        std::vector<QRegularExpression> compiled;
        compiled.reserve(kClasses.size());
        for (const auto& [name, pattern] : kClasses)
            compiled.emplace_back(pattern);
        return compiled;
    }();
    const QString name = opcode.match(toQString(instruction)).captured(1);
    return kClasses
        .at(std::ranges::find_if(patterns, [&](const auto& pattern) { return name.contains(pattern); }) -
            patterns.begin())
        .first;
}

void readFigures(const QString& report, KernelStatistics& statistics) {
    static const auto patterns = [] {
        std::array<QRegularExpression, kFigures.size()> compiled;
        std::ranges::transform(kFigures, compiled.begin(), [](const Figure& figure) {
            return QRegularExpression(figure.pattern, QRegularExpression::MultilineOption);
        });
        return compiled;
    }();
    for (std::size_t index = 0; const Figure& figure : kFigures)
        if (const auto match = patterns.at(index++).match(report); match.hasMatch())
            statistics.figures[figure.name] = match.captured(match.lastCapturedIndex()).toLongLong();
}

/// Cuts a report on the whole module into a piece for each kernel. `name` captures the kernel's name.
void addPieces(const QString& report, const QString& separator, const QString& name,
               QHash<QString, QString>& pieces) {
    const QRegularExpression pattern(name, QRegularExpression::MultilineOption);
    for (const QString& piece : report.split(separator).mid(1))
        pieces[pattern.match(piece).captured(1)] += piece + u'\n';
}

/// Empty without ptxas.
Result<QString> askPtxas(const std::string& ptx, const Job& job, const std::stop_token& stop) {
    const QString program = QStandardPaths::findExecutable("ptxas");
    if (program.isEmpty())
        return QString();
    const ScratchFolder folder;
    TRY(folder.check());
    TRY(saveFile(folder.filePath("module.ptx"), ptx));
    const Exit exit =
        TRY(runProgram({.program = program,
                        .arguments = {"-v", "-arch=" + job.target.device, "module.ptx", "-o", "module.cubin"},
                        .directory = folder.path(),
                        .output = folder.filePath("report"),
                        .errors = folder.filePath("report"),
                        .limits = limitsOf(job.options, stop)}));
    QString report = toQString(contentOf(folder.filePath("report")));
    if (!exit.succeeded())
        return fail("ptxas gave no figures: " + report.section(u'\n', 0, 0).simplified());
    return report;
}

} // namespace

std::string_view instructionIn(std::string_view line) {
    const std::vector<std::string_view> code = withoutComments(line);
    const std::string_view text = code.empty() ? "" : code.front();
    // Of PTX, this also leaves out brackets and the further lines of a call.
    const bool startsLikeOne = !text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) != 0 ||
                                                 contains("(@%", text.substr(0, 1)));
    const bool isFragment = text.ends_with(':') || text == "(" || text.starts_with("param") ||
                            (text.ends_with(',') && !text.starts_with("call"));
    return startsLikeOne && !isFragment ? text : "";
}

std::vector<bool> spillLinesOf(std::string_view listing) {
    std::vector<bool> spills;
    int leftInClause = 0;
    for (const std::string_view line : splitLines(listing)) {
        const std::string_view instruction = instructionIn(line);
        if (instruction.empty()) {
            spills.push_back(false);
            continue;
        }
        const std::string_view comment = line.substr(instruction.data() + instruction.size() - line.data());
        const bool saysSo = std::ranges::any_of(std::array{" spill", " Spill", " fill", " Reload"},
                                                [&](const char* word) { return contains(comment, word); });
        // AMD's "s_clause N" carries the comment for the N + 1 instructions after it.
        const bool opensClause = instruction.starts_with("s_clause ");
        spills.push_back(!opensClause && (saysSo || leftInClause > 0));
        leftInClause = opensClause && saysSo ? toQString(instruction).section(u' ', -1).toInt(nullptr, 0) + 1
                                             : std::max(leftInClause - 1, 0);
    }
    return spills;
}

bool KernelStatistics::spills() const {
    return spillInstructions > 0 || std::ranges::any_of(figures, [](const auto& figure) {
               return figure.first.startsWith("spill") && figure.second > 0;
           });
}

QStringList KernelStatistics::phrases() const {
    QStringList phrases{QString("%1 instructions").arg(instructions)};
    for (const Figure& figure : kFigures)
        if (const auto found = figures.find(figure.name); found != figures.end() && found->second > 0)
            phrases << QString(figure.phrase).arg(found->second);
    if (spillInstructions > 0)
        phrases << QString("%1 spill instructions").arg(spillInstructions);
    else if (!spills() && figures.contains("registers"))
        phrases << "no spills";
    return phrases;
}

QString KernelStatistics::describeMix() const {
    QStringList parts;
    for (const auto& [name, count] : mix)
        parts << QString::number(count) + u' ' + name;
    return parts.join(", ");
}

Result<std::vector<KernelStatistics>> statisticsOf(const Trace& trace, bool usePtxas,
                                                   const std::stop_token& stop) {
    const ListingKind kind = TRY(parseListingKind(trace.job(), {}));
    const std::string whole = TRY(listingOf(trace, kind, {})).text;
    QHash<QString, QString> reports;
    for (const ListingKind other : {ListingKind::Figures, ListingKind::Visa})
        for (const Artifact& artifact : TRY(trace.artifacts(toString(other))))
            reports[artifact.name] += toQString(artifact.text);
    if (const std::size_t metadata = whole.rfind("amdhsa.kernels:"); metadata != std::string::npos)
        addPieces(toQString(std::string_view(whole).substr(metadata)), "\n  - ",
                  R"(^    \.name: +'?(.*?)'?$)", reports);
    const Result<QString> ptxas =
        usePtxas && kind == ListingKind::Ptx ? askPtxas(whole, trace.job(), stop) : QString();
    addPieces(ptxas.value_or(QString()), "Function properties for ", R"(\A(\S+))", reports);

    std::vector<KernelStatistics> all;
    for (const Artifact& listing : TRY(listingsByKernel(trace, kind))) {
        KernelStatistics& statistics = all.emplace_back(
            KernelStatistics{.kernel = listing.name, .note = ptxas ? QString() : ptxas.error().cause});
        statistics.spillInstructions = static_cast<int>(std::ranges::count(spillLinesOf(listing.text), true));
        QString remarks;
        for (const std::string_view line : splitLines(listing.text)) {
            if (const std::string_view instruction = instructionIn(line); !instruction.empty()) {
                ++statistics.instructions;
                ++statistics.mix[classOf(instruction)];
            } else if (!line.starts_with("//.declare")) {
                remarks += toQString(line) + u'\n';
            }
        }
        readFigures(reports.value(listing.name) + remarks, statistics);
    }
    return all;
}

} // namespace irscope
