#include "core/diff/Folding.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr int kContext = 3;
constexpr int kMinFold = 3;

void addRows(std::vector<ShownLine>& lines, const Diff& diff, int section, RowRange rows, bool unified) {
    for (const RowRange run : runsOf(diff, rows)) {
        const bool twoSides = unified && diff.rows[run.begin].changed;
        for (const Side side : {Before, After})
            for (int row = run.begin; row < run.end; ++row)
                if (twoSides ? diff.rows[row].line[side] != kNone : side == After)
                    lines.push_back({.section = section, .row = row, .side = side});
    }
}

} // namespace

std::vector<ShownLine> Folding::layOut(const std::vector<Section>& sections) const {
    std::vector<ShownLine> lines;
    for (int section = 0; section < std::ssize(sections); ++section) {
        const Diff& diff = sections[section].diff;
        if (titles && diff.rows.size() > 1) // a single line names itself
            lines.push_back({.kind = ShownLine::Kind::Title, .section = section});

        const int count = static_cast<int>(diff.rows.size());
        const auto rowsAmong = [section](const std::set<RowAddress>& rows) {
            return std::ranges::subrange(rows.lower_bound({section, kWholeSection}),
                                         rows.lower_bound({section + 1, kWholeSection}));
        };
        if (folded && sections[section].isFolded && rowsAmong(opened).empty() && rowsAmong(kept).empty()) {
            lines.push_back({.kind = ShownLine::Kind::Fold, .section = section, .rowCount = count});
            continue;
        }
        std::vector<RowRange> hunks = hunksOf(diff, kContext);
        const bool folds = folded && !hunks.empty();
        for (const auto& [own, row] : rowsAmong(kept)) {
            const RowRange around{.begin = std::max(row - kContext, 0),
                                  .end = std::min(row + kContext + 1, count)};
            hunks.insert(std::ranges::upper_bound(hunks, around.begin, {}, &RowRange::begin), around);
        }
        hunks.push_back({.begin = count, .end = count});
        int next = 0;
        for (const RowRange hunk : hunks) {
            if (hunk.end <= next)
                continue;
            const bool isOpened =
                opened.lower_bound({section, next}) != opened.lower_bound({section, hunk.begin});
            if (folds && !isOpened && hunk.begin - next >= kMinFold) {
                lines.push_back({.kind = ShownLine::Kind::Fold,
                                 .section = section,
                                 .row = next,
                                 .rowCount = hunk.begin - next});
                next = hunk.begin;
            }
            addRows(lines, diff, section, {.begin = next, .end = hunk.end}, unified);
            next = hunk.end;
        }
    }
    return lines;
}

} // namespace irscope
