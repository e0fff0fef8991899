// Decides which lines stay where they were, and which are the same instruction at another place.
#pragma once

#include "core/diff/Renaming.h"

namespace irscope {

/// Lines are the same instruction if they have the same id. Where neither text has ids, a line has moved if
/// it is the only one of its text that left, and the only one that came.
class Moves {
public:
    Moves(const Document& before, const Document& after, const Renaming& renaming);

    /// The lines that stay, whether or not they change. Ascending on both sides.
    const std::vector<Match>& fixedLines() const { return fixed_; }

    bool areEqual(Match lines) const { return keys_[Before][lines.before] == keys_[After][lines.after]; }

    /// The line of the other side that a line has moved to or from; `kNone` if it has not moved.
    int otherEndOf(Side side, int line) const { return otherEnds_[side][line]; }

private:
    const Excerpt::Line& lineAt(Side side, int line) const { return documents_[side]->excerpt.lines[line]; }
    std::vector<Match> matchByIds() const;
    bool isSameInstruction(Match lines) const;
    bool isFree(Match lines) const;
    void fix(const std::vector<Match>& lines);
    void move(Match lines);

    void moveAcrossBlocks(const std::vector<Match>& sameIds);
    void fixEqualLines();
    void settle(const std::vector<Match>& sameIds);
    void moveByText(const std::vector<Match>& sameIds);
    void moveAttachedLines();

    std::array<const Document*, 2> documents_;
    std::array<std::vector<Hash>, 2> keys_;
    std::array<std::vector<int>, 2> otherEnds_;
    std::array<std::vector<bool>, 2> isSettled_;
    std::vector<Match> fixed_;
};

} // namespace irscope
