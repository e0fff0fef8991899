// Among lines that differ, finds those that are versions of each other, and the words in which they differ.
#pragma once

#include "core/diff/Diff.h"
#include "core/diff/Moves.h"

namespace irscope {

class Resemblance {
public:
    Resemblance(const Document& before, const Document& after, const Renaming& renaming, const Moves& moves)
        : documents_{&before, &after}, renaming_(renaming), moves_(moves) {}

    /// Of the lines from `begin` up to `end`, ascending on both sides. A line that has moved resembles none.
    std::vector<Match> matchWithin(Match begin, Match end) const;

    std::array<std::vector<Span>, 2> differingWords(Match lines) const;

private:
    struct Signature {
        std::uint64_t words = 0; ///< a bit for each, by its hash
        Hash result = 0;         ///< what the line defines
    };

    std::vector<Signature> signatures(Side side, int begin, int end) const;
    static int score(const Signature& before, const Signature& after);

    std::array<const Document*, 2> documents_;
    const Renaming& renaming_;
    const Moves& moves_;
};

} // namespace irscope
