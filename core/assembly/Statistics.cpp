#include "core/assembly/Statistics.h"

#include "core/assembly/Symbols.h"
#include "core/engines/Ptxas.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"

#include <QRegularExpression>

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
    {"registers", "%1 registers", R"(numGRF=(\d+)|\.vgpr_count: +(\d+) *$|; NumVgprs: (?:.*\n; NumAgprs: .*\n; TotalNumVgprs: )?(\d+) *$|Used (\d+) registers)"},
    {"accumulationRegisters", "%1 AGPRs", R"(; NumAgprs: (\d+) *$|\.agpr_count: +(\d+) *$)"},
    {"scalarRegisters", "%1 scalar registers", R"(; (?:Total)?NumSgprs: (\d+) *$|\.sgpr_count: +(\d+) *$)"},
    {"spillBytes", "%1 B spilled", R"(^spillBytes (\d+)|^//\.spill size (\d+)|(\d+) bytes spill stores)"},
    {"spilledRegisters", "%1 registers spilled", R"(\.vgpr_spill_count: +(\d+))"},
    {"spilledScalarRegisters", "%1 scalar registers spilled", R"(\.sgpr_spill_count: +(\d+))"},
    {"spillsAndFills", "%1 spills and fills", R"(^spillsAndFills (\d+))"},
    {"scratchBytes", "%1 B scratch", R"(; ScratchSize: (\d+) *$|^//\.private memory size (\d+)|__local_depot\d+\[(\d+)\]|(\d+) bytes stack frame)"},
    {"localMemoryBytes", "%1 B local memory", R"(^localMemoryBytes (\d+)|; LDSByteSize: (\d+) |(\d+) bytes smem)"},
    {"localMemoryKb", "%1 KB local memory", R"(\.kernel_attr SLMSize=(\d+))"},
    {"occupancy", "occupancy %1", R"(; Occupancy: (\d+) *$)"},
});

/// The first that matches an opcode.
constexpr auto kClasses = std::to_array<std::pair<const char*, const char*>>({
    {"wait", R"(^(sync|nop|wait|s_(waitcnt|wait_|nop|delay|clause|barrier)|bar\b|barrier|membar|fence|OpControlBarrier|BAR|DEPBAR|MEMBAR|NOP|WARPSYNC))"},
    {"memory", R"(^(send|load|store|lsc_|svm_|gather|scatter|ld\b|st\b|atom|red\b|tex|su(ld|st)|s_(buffer_)?load|(global|flat|buffer|scratch|ds|image|tbuffer)_|Op(Load|Store|Atomic)|U?LD|ST|ATOM|RED(?!UX)|TEX))"},
    {"control", R"(^(goto|join|jmpi|if|else|endif|while|break|cont|call|ret|halt|bra|exit|s_(c?branch|endpgm|s\w+pc)|Op(Branch|Return|Switch|FunctionCall)|BRA|BRX|BSSY|BSYNC|CALL|RET|EXIT))"},
    {"move", R"(^(mov|sel|csel|cvt|[sv]_(dual_)?(mov|cndmask|cselect|cvt|read|write|accvgpr)|U?MOV|IMAD\.MOV|[UF]?SEL|C?S2U?R|[FI]2[FI]))"},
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

/// A code object has no comments, so only its metadata tells these.
void addFiguresOfMetadata(const QString& report, KernelStatistics& statistics) {
    for (const auto& [figure, key] : {std::pair("scratchBytes", ".private_segment_fixed_size:"),
                                      {"localMemoryBytes", ".group_segment_fixed_size:"}})
        if (report.contains(key))
            statistics.figures.try_emplace(
                figure, report.section(key, 1).section(u'\n', 0, 0).trimmed().toLongLong());
}

/// The names that RADV and ANV have for figures.
constexpr auto kFiguresOfDrivers =
    std::to_array<std::pair<const char*, const char*>>({{"VGPRs", "registers"},
                                                        {"SGPRs", "scalarRegisters"},
                                                        {"Spilled VGPRs", "spilledRegisters"},
                                                        {"Spilled SGPRs", "spilledScalarRegisters"},
                                                        {"LDS size", "localMemoryBytes"},
                                                        {"Workgroup Memory Size", "localMemoryBytes"},
                                                        {"Scratch size", "scratchBytes"},
                                                        {"Scratch Memory Size", "scratchBytes"},
                                                        {"Subgroups per SIMD", "occupancy"},
                                                        {"Spill Count", "spillsAndFills"},
                                                        {"Fill Count", "spillsAndFills"}});

void addFiguresOfDriver(const QString& report, KernelStatistics& statistics) {
    static const QRegularExpression statistic(R"(^statistic (\d+) (.+))",
                                              QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : statistic.globalMatch(report)) {
        const auto& [name, value] =
            statistics.ofDriver.emplace_back(match.captured(2), match.captured(1).toLongLong());
        for (const auto& [theirs, ours] : kFiguresOfDrivers)
            if (name == theirs)
                statistics.figures[ours] += value;
    }
}

/// Cuts a report on the whole module into a piece for each kernel. `name` captures the kernel's name.
void addPieces(const QString& report, const QString& separator, const QString& name,
               QHash<QString, QString>& pieces) {
    const QRegularExpression pattern(name, QRegularExpression::MultilineOption);
    for (const QString& piece : report.split(separator).mid(1))
        pieces[pattern.match(piece).captured(1)] += piece + u'\n';
}

/// Takes out what a compiler counts as spilled although it is not.
void discountCallFrames(KernelStatistics& statistics, std::string_view listing, const Assembled& ptxas) {
    // With calls on a stack, IGC gives the room that it reserves for the whole stack.
    if (contains(listing, "vISA SP/FP") && statistics.figures.contains("spillBytes"))
        statistics.figures["scratchBytes"] += statistics.figures.extract("spillBytes").mapped();
    if (!ptxas.isUnlinked)
        return;
    // ptxas counts the saves of callee-saved registers too, and does not tell them apart.
    if (!contains(listing, ".entry ") && !contains(listing, "STO_CUDA_ENTRY"))
        statistics.figures.erase("spillBytes");
    statistics.note =
        "the module calls functions that it does not define, so ptxas's figures for a kernel leave "
        "out all that it calls";
}

} // namespace

bool KernelStatistics::spills() const {
    return spillInstructions > 0 || std::ranges::any_of(figures, [](const auto& figure) {
               return figure.first.startsWith("spill") && figure.second > 0;
           });
}

QStringList KernelStatistics::phrases() const {
    QStringList phrases{QString("%1 instructions").arg(instructions)};
    for (const Figure& figure : kFigures) {
        const bool isRoundedRepeat =
            figure.name == std::string_view("localMemoryKb") && figures.contains("localMemoryBytes");
        if (const auto found = figures.find(figure.name);
            found != figures.end() && found->second > 0 && !isRoundedRepeat)
            phrases << QString(figure.phrase).arg(found->second);
    }
    if (spillInstructions > 0)
        phrases << QString("%1 spill instructions").arg(spillInstructions);
    else if (!spills() && figures.contains("registers"))
        phrases << "no spills";
    if (hasSharedMemory)
        phrases.replaceInStrings("local memory", "shared memory");
    static const QRegularExpression pluralOfOne(R"(\A(1 (?:\w+ )?(?:register|instruction))s)");
    phrases.replaceInStrings(pluralOfOne, "\\1");
    return phrases;
}

QString KernelStatistics::describeMix() const {
    QStringList parts;
    for (const auto& [name, count] : mix)
        parts << QString::number(count) + u' ' + name;
    return parts.join(", ");
}

Result<std::vector<KernelStatistics>> statisticsOf(const Trace& trace, bool usePtxas,
                                                   const std::stop_token& stop,
                                                   std::optional<ListingKind> counted) {
    const ListingKind kind = TRY(parseListingKind(trace.job(), {}));
    const std::string whole = TRY(listingOf(trace, kind, {})).text;
    QHash<QString, QString> reports;
    for (const ListingKind other : {ListingKind::Figures, ListingKind::Visa})
        for (const Artifact& artifact : TRY(trace.artifacts(toString(other))))
            reports[artifact.name] += toQString(artifact.text);
    if (const std::size_t metadata = whole.rfind("amdhsa.kernels:"); metadata != std::string::npos)
        addPieces(toQString(std::string_view(whole).substr(metadata)), "\n  - ",
                  R"(^    \.name: +'?(.*?)'?$)", reports);
    const Result<Assembled> ptxas = usePtxas && kind == ListingKind::Ptx && findCudaTool("ptxas")
                                        ? assemblePtx(whole, trace.job(), stop)
                                        : Assembled();
    const Assembled ptxasReport = ptxas.value_or(Assembled());
    addPieces(ptxasReport.report, "Function properties for ", R"(\A(\S+))", reports);
    const QHash<QString, qlonglong> symbols = resolveSymbolicFigures(whole, trace.job(), stop);

    std::vector<KernelStatistics> all;
    for (const Artifact& listing : TRY(listingsByKernel(trace, counted.value_or(kind)))) {
        KernelStatistics& statistics =
            all.emplace_back(KernelStatistics{.kernel = listing.name,
                                              .note = ptxas ? QString() : ptxas.error().cause,
                                              .hasSharedMemory = kind == ListingKind::Ptx});
        statistics.spillInstructions = static_cast<int>(std::ranges::count(spillLinesOf(listing.text), true));
        QString remarks;
        for (const std::string_view line : splitLines(listing.text)) {
            if (const std::string_view instruction = instructionIn(line); !instruction.empty()) {
                ++statistics.instructions;
                ++statistics.mix[classOf(instruction)];
            } else if (!line.starts_with("//.declare")) {
                const QString remark = toQString(line);
                const auto symbol = symbols.constFind(toQString(textAfter(line, ": ")));
                remarks +=
                    (symbol != symbols.cend() ? remark.chopped(symbol.key().size()) + QString::number(*symbol)
                                              : remark) +
                    u'\n';
            }
        }
        readFigures(reports.value(listing.name) + remarks, statistics);
        addFiguresOfMetadata(reports.value(listing.name), statistics);
        addFiguresOfDriver(reports.value(listing.name), statistics);
        discountCallFrames(statistics, listing.text, ptxasReport);
    }
    return all;
}

} // namespace irscope
