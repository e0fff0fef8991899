#include "core/source/LineCosts.h"

#include "core/assembly/Links.h"
#include "core/assembly/Spills.h"
#include "core/pressure/Pressure.h"

namespace irscope {

Result<LineCosts> lineCostsOf(const SourceMap& map, const Artifact& listing) {
    const Trace& trace = map.trace();
    const Links links = TRY(linksOf(trace, listing));
    const Change* version = trace.timeline().versionAt(PartKind::Function, listing.name, links.irStep);
    if (version == nullptr || links.ir.empty())
        return fail("this compiler does not say which IR its instructions were made from");
    const std::shared_ptr<const FunctionSources> sources = TRY(map.sourcesOf(*version));
    const Pressure::Ptr pressure = TRY(Pressure::of(listing, trace.job()));
    const std::vector<bool> spills = spillLinesOf(listing.text);

    std::vector<std::span<const SourceLocation>> locationsOf(spills.size());
    for (const Links::Lineage& lineage : links.lineages)
        if (const int line = lineage[Links::Assembly]; line >= 0 && line < std::ssize(spills))
            locationsOf[line] = sources->at(lineage[Links::Ir]);

    LineCosts costs;
    std::span<const SourceLocation> latest;
    for (int line = 0; line < std::ssize(spills); ++line) {
        latest = locationsOf[line].empty() ? latest : locationsOf[line];
        std::set<std::pair<QString, int>> paying;
        for (const SourceLocation& location : spills[line] ? latest : locationsOf[line])
            paying.emplace(location.file, location.line);
        for (const auto& place : paying) {
            LineCost& cost = costs[place];
            ++cost.instructions;
            cost.spills += spills[line] ? 1 : 0;
            cost.peak = std::max(cost.peak, pressure->at(line).value_or(PerClass()).front());
        }
    }
    return costs;
}

} // namespace irscope
