// Lays diffs out as the lines of a pane: titles, rows, and folds in place of unchanged stretches.
#pragma once

#include "core/diff/Comparison.h"

#include <set>

namespace irscope {

/// A section, and a row of its diff.
using RowAddress = std::pair<int, int>;

/// Among the rows that are opened, this opens a section that is folded as a whole, but none of its folds.
inline constexpr int kWholeSection = -1;

struct ShownLine {
    enum class Kind : std::uint8_t { Title, Fold, Row };

    Kind kind = Kind::Row;
    int section = 0;
    int row = 0;
    int rowCount = 1;  ///< of a fold
    Side side = After; ///< which side a unified diff shows here
};

struct Folding {
    bool unified = false;
    bool folded = true;
    bool titles = true;
    std::set<RowAddress> opened; ///< a fold that holds one of these is not made
    std::set<RowAddress> kept;   ///< these are shown as if they had changed

    /// A section without changes is not folded: it is there to be read.
    std::vector<ShownLine> layOut(const std::vector<Section>& sections) const;
};

} // namespace irscope
