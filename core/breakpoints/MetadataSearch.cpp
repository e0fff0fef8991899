#include "core/breakpoints/MetadataSearch.h"

#include "core/analysis/Outline.h"
#include "core/analysis/metadata/Tree.h"

namespace irscope {
namespace {

using metadata::Item;
using metadata::Mark;

constexpr int kPointsPerRound = 12;

/// Keys may hold slashes themselves, so the path cannot be split.
const Item* itemAt(metadata::Tree& tree, Item& parent, const QString& path) {
    for (const std::unique_ptr<Item>& child : tree.childrenOf(parent)) {
        const QString own = child->path();
        if (own == path)
            return child.get();
        if (path.startsWith(own + u'/') || path.startsWith(own + u'['))
            if (const Item* found = itemAt(tree, *child, path))
                return found;
    }
    return nullptr;
}

QString withSigil(const QString& path) {
    return path.startsWith(u'!') || path.startsWith("function attachments") ? path : u'!' + path;
}

Result<std::vector<Hit>> hitsBetween(const Trace& trace, const QString& path, StepRange steps) {
    const std::shared_ptr<metadata::Tree> tree = TRY(metadata::Tree::build(trace, steps.from, steps.to, {}));
    const Item* item = itemAt(*tree, tree->root(), withSigil(path));
    if (item == nullptr || item->mark == Mark::Same)
        return std::vector<Hit>();
    return std::vector{Hit{.step = steps.to,
                           .event = toString(item->mark == Mark::ChangedInside ? Mark::Changed : item->mark),
                           .part = item->path(),
                           .detail = item->mark == Mark::Changed ? item->oldValue() + " to " + item->value()
                                                                 : item->value()}};
}

/// Ranges that follow each other from `range.from` to `range.to`.
std::vector<StepRange> cut(StepRange range) {
    const std::int64_t length = range.to - range.from;
    const std::int64_t count = std::min<std::int64_t>(length, kPointsPerRound);
    std::vector<StepRange> pieces;
    pieces.reserve(count);
    for (std::int64_t piece = 0; piece < count; ++piece)
        pieces.push_back({.from = range.from + static_cast<int>(length * piece / count),
                          .to = range.from + static_cast<int>(length * (piece + 1) / count)});
    return pieces;
}

} // namespace

bool isInStaleMetadata(const Trace& trace, const QString& path) {
    return withSigil(path).startsWith("!IGCMetadata") &&
           hasStaleMetadata(trace, trace.timeline().lastRecordedStep());
}

Result<std::vector<Hit>> metadataHitsAt(const Trace& trace, const QString& path, int step) {
    const Timeline& timeline = trace.timeline();
    const QString full = withSigil(path);
    const auto mayChangeIt = [&](const Change& change) {
        const Part& part = timeline.parts()[change.part];
        return full.startsWith(u'!')
                   ? part.kind == PartKind::NamedMetadata && full.sliced(1).startsWith(part.name)
                   : part.kind == PartKind::Function || part.kind == PartKind::Global;
    };
    return std::ranges::any_of(timeline.changesOf(step), mayChangeIt)
               ? hitsBetween(trace, path, {.from = step - 1, .to = step})
               : std::vector<Hit>();
}

Result<std::vector<Hit>> bisectMetadata(const Trace& trace, const QString& path, Stretch stretch,
                                        const ReplayOptions& options) {
    std::vector<Hit> hits;
    std::vector<StepRange> open{
        {.from = std::min(stretch.first, stretch.last) - 1, .to = std::max(stretch.first, stretch.last)}};
    while (!open.empty()) {
        std::vector<StepRange> pieces;
        for (const StepRange range : std::exchange(open, {}))
            std::ranges::copy(cut(range), std::back_inserter(pieces));
        std::vector<int> points;
        for (const StepRange piece : pieces)
            points.insert(points.end(), {piece.from, piece.to});
        TRY(TrueMetadata(points).fetch(trace, options));

        if (stretch.direction() < 0)
            std::ranges::reverse(pieces);
        for (const StepRange piece : pieces) {
            std::vector<Hit> found = TRY(hitsBetween(trace, path, piece));
            if (found.empty())
                continue;
            if (piece.to - piece.from > 1)
                open.push_back(piece);
            else
                hits.push_back(std::move(found.front()));
            if (stretch.stopsAtFirstHit)
                break;
        }
    }
    std::ranges::sort(hits, {}, [&](const Hit& hit) { return hit.step * stretch.direction(); });
    return hits;
}

} // namespace irscope
