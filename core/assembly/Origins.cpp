#include "core/assembly/Origins.h"

namespace irscope {
namespace {

constexpr int kMaxDistance = 200;

} // namespace

Origins originsOf(const Links& links, Links::Level level, const std::vector<int>& lines, bool looksNearby) {
    if (level == Links::Ir)
        return {.irLines = lines};
    std::vector<std::pair<int, const Links::Lineage*>> byDistance;
    for (const Links::Lineage& lineage : links.lineages) {
        const int line = lineage[level];
        const int distance = std::ranges::binary_search(lines, line)
                                 ? 0
                                 : 1 + std::max({lines.front() - line, line - lines.back(), 0});
        if (line >= 0 && lineage[Links::Ir] >= 0 && distance <= (looksNearby ? kMaxDistance : 0))
            byDistance.emplace_back(distance, &lineage);
    }
    std::ranges::stable_sort(byDistance, {}, &std::pair<int, const Links::Lineage*>::first);
    Origins origins{.isNearby = !byDistance.empty() && byDistance.front().first > 0};
    origins.inferred =
        !byDistance.empty() && links.inferred[level].contains((*byDistance.front().second)[level]);
    for (const auto& [distance, lineage] : byDistance)
        if (std::ranges::count(origins.irLines, (*lineage)[Links::Ir]) == 0)
            origins.irLines.push_back((*lineage)[Links::Ir]);
    return origins;
}

} // namespace irscope
