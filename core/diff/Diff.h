// Two texts, aligned line by line, with the changed words marked.
#pragma once

#include "core/diff/Renaming.h"

namespace irscope {

/// Bytes of a line.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool operator==(const Span&) const = default;
};

struct Diff {
    /// Going down the rows, each side's lines come in order, each once.
    struct Row {
        std::array<int, 2> line{kNone, kNone}; ///< by `Side`; none where only the other side has one
        bool changed = false;
        std::array<std::vector<Span>, 2> marks; ///< only where the two lines resemble each other
    };

    std::array<Excerpt, 2> sides;
    std::vector<Row> rows;

    bool empty() const;
    int countChanged(Side side) const;

    /// Empty where that side has no line.
    std::string_view textAt(int row, Side side) const;
};

/// Unless `raw`, values, blocks, `!N` and `#N` that only got new numbers are equal.
Diff compare(Excerpt before, Excerpt after, bool raw = false);

struct RowRange {
    int begin = 0;
    int end = 0;
};

/// The changed rows, with `context` rows around them; ranges that would touch are joined.
std::vector<RowRange> hunksOf(const Diff& diff, int context);

/// Cuts a range into runs of rows that are all changed or all unchanged.
std::vector<RowRange> runsOf(const Diff& diff, RowRange rows);

} // namespace irscope
