// Two texts, aligned line by line, with the changed words marked.
#pragma once

#include "core/diff/Renaming.h"
#include "core/support/Edits.h"

namespace irscope {

/// A line that was changed counts as removed and as added. One that has moved counts only as that.
struct LineCounts {
    int added = 0;
    int removed = 0;
    int moved = 0;

    LineCounts& operator+=(const LineCounts& other);

    /// "−20 +2, 3 moved"
    std::string toString() const;
};

struct Diff {
    /// Going down the rows, each side's lines come in order, each once.
    struct Row {
        std::array<int, 2> line{kNone, kNone}; ///< by `Side`; none where only the other side has one
        bool changed = false;
        std::array<std::vector<Span>, 2> marks; ///< only where the two lines resemble each other

        /// A line that has moved takes two changed rows, which have one side each and name each other here.
        int otherEnd = kNone;
        Edits renumbering; ///< gives a changed line of the side before the numbers of the side after

        bool isMove() const { return otherEnd != kNone; }
        bool hasMarks() const { return !marks[Before].empty() || !marks[After].empty(); }
    };

    std::array<Excerpt, 2> sides;
    std::vector<Row> rows;

    bool empty() const;
    int countChanged(Side side) const; ///< moved lines included
    LineCounts counts() const;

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
