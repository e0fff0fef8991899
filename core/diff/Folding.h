// Lays diffs out as the lines of a pane: titles, rows, and folds in place of unchanged stretches.
#pragma once

#include "core/diff/Comparison.h"

#include <set>

namespace irscope {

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
    std::set<std::pair<int, int>> opened; ///< section and row; a fold that holds one of these is not made

    std::optional<std::pair<int, int>> kept; ///< a row that is shown as if it had changed

    /// A section without changes is not folded: it is there to be read.
    std::vector<ShownLine> layOut(const std::vector<Section>& sections) const;
};

} // namespace irscope
