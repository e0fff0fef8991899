// The places of a laid-out diff that a reader goes to, or wants to stay at.
#pragma once

#include "core/diff/DiffLayout.h"

namespace irscope {

/// A run of changed rows, as lines of the layout.
struct Hunk {
    int firstLine = 0;
    int endLine = 0;
    Side column = After;      ///< that of the first changed token
    DiffLayout::Place change; ///< the first changed token, or the start of a line that came, went or moved
};

std::vector<Hunk> hunksIn(const DiffLayout& layout);

/// The row of a line of a function's recorded text, or of the next line that no switch hides.
std::optional<RowAddress> rowOf(const std::vector<Section>& sections, const QString& function, Side side,
                                int origin);

/// A line, by what outlasts a new layout of the same or of similar diffs, and its distance from the top.
struct Anchor {
    QString title;
    Side side = After;
    std::uint32_t id = 0;
    int line = 0;
    int offset = 0;
};

std::vector<Anchor> anchorsIn(const DiffLayout& layout, int top, int count);

/// The top line with which the first anchor that is still there keeps its place.
std::optional<int> topLineFor(const DiffLayout& layout, const std::vector<Anchor>& anchors);

} // namespace irscope
