#include "core/compare/Kernels.h"

#include "core/assembly/Compact.h"
#include "core/assembly/Listings.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::comparison {
namespace {

/// Intel's tokens for the scoreboard, in braces, go with the registers: they follow from their allocation.
std::string withoutNames(std::string_view line) {
    static const QRegularExpression registers(
        R"((?<![\w.$])(%[a-z]{0,2}|[rvsaf]|acc|ttmp)(?:\d+(?:\.\d+)?|\[\d+:\d+\])(?![\w(])|)"
        R"((?<=\()(f)\d\.\d)");
    static const QRegularExpression labels(R"((?:\.L|\$L__)?BB\d+_\d+\w*|\b_\d+_\d+\b|\bL\d+\b|\.Ltmp\d+)");
    static const QRegularExpression scoreboard(R"( ?\{[^{}]*\}$)");
    QString text = toQString(line).replace(registers, R"(\1\2#)").replace(labels, "L#");
    return (text.contains(u'|') ? text.remove(scoreboard) : text).toStdString();
}

Excerpt excerptOf(std::string_view listing, const Dialect& dialect, bool renames) {
    const ListingView view = compactView(listing);
    Excerpt excerpt = Excerpt::of(view.text, dialect);
    for (Excerpt::Line& line : excerpt.lines) {
        const std::vector<std::string_view> code = withoutComments(line.text);
        const std::string bare =
            (line.text.starts_with(' ') ? "  " : "") + std::string(code.empty() ? "" : code.front());
        line.text = renames ? withoutNames(bare) : bare;
    }
    return excerpt;
}

} // namespace

QString KernelPair::Figure::toString() const {
    const auto text = [](const QVariant& value) { return value.isValid() ? value.toString() : "–"; };
    return values[Before] == values[After] ? text(values[After])
                                           : text(values[Before]) + " → " + text(values[After]);
}

std::vector<KernelPair::Figure> KernelPair::figures() const {
    std::vector<Figure> all{{.name = "instructions", .title = "Instructions"},
                            {.name = "registers", .title = "Registers"},
                            {.name = "spills", .title = "Spills"},
                            {.name = "simdWidth", .title = "SIMD width"},
                            {.name = "peakLiveRegisters", .title = "Peak live"},
                            {.name = "registerBudget", .title = "Budget"},
                            {.name = "scratchBytes", .title = "Scratch"},
                            {.name = "localMemoryBytes", .title = "Local memory"},
                            {.name = "occupancy", .title = "Occupancy"},
                            {.name = "limiter", .title = "Limited by"}};
    for (const Side side : {Before, After}) {
        const std::optional<KernelReport>& own = statistics[side];
        if (!own)
            continue;
        for (Figure& figure : all)
            if (const auto found = own->figures.find(figure.name); found != own->figures.end())
                figure.values[side] = found->second;
        all[0].values[side] = own->instructions;
        all[2].values[side] = own->spillInstructions;
        all.back().values[side] = own->limiter.isEmpty() ? QVariant() : own->limiter;
    }
    return all;
}

Result<std::vector<KernelPair>> compareKernels(const Trace& first, const Trace& second, bool renames,
                                               bool runsTools, const std::stop_token& stop) {
    std::vector<KernelPair> pairs;
    std::map<QString, std::size_t> indexOf;
    for (const Side side : {Before, After}) {
        const Trace& run = side == Before ? first : second;
        if (!hasAssembly(run))
            continue;
        const std::vector<Artifact> listings = TRY(listingsByKernel(run, listingKindsOf(run.job()).front()));
        const std::vector<KernelReport> statistics = TRY(reportsOf(run, runsTools, stop));
        for (std::size_t index = 0; index < listings.size(); ++index) {
            const QString& name = listings[index].name;
            if (indexOf.try_emplace(name, pairs.size()).second)
                pairs.push_back({.kernel = name, .section = {.title = name}});
            KernelPair& pair = pairs[indexOf[name]];
            pair.statistics[side] = statistics[index];
            pair.section.diff.sides[side] =
                excerptOf(listings[index].text, dialectOf(listings[index], run.job()), renames);
        }
    }
    for (KernelPair& pair : pairs) {
        if (stop.stop_requested())
            return fail("cancelled");
        std::array<Excerpt, 2>& sides = pair.section.diff.sides;
        pair.section.subject = {.from = first.timeline().stepCount() - 1,
                                .to = second.timeline().stepCount() - 1};
        pair.section.diff = compare(std::move(sides[Before]), std::move(sides[After]), /*raw=*/true);
    }
    return pairs;
}

} // namespace irscope::comparison
