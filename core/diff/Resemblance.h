// Among lines that differ, finds those that are versions of each other, and the words in which they differ.
#pragma once

#include "core/diff/Diff.h"

namespace irscope {

class Resemblance {
public:
    Resemblance(const Document& before, const Document& after, const Renaming& renaming)
        : documents_{&before, &after}, renaming_(renaming) {}

    /// Of the lines from `begin` up to `end`, ascending on both sides.
    std::vector<Match> matchWithin(Match begin, Match end) const;

    std::array<std::vector<Span>, 2> differingWords(Match lines) const;

private:
    struct Signature {
        std::uint64_t words = 0; ///< a bit for each, by its hash
        Hash result = 0;         ///< what the line defines
        std::uint32_t id = 0;
    };

    std::vector<Signature> signatures(Side side, int begin, int end) const;
    static int score(const Signature& before, const Signature& after);

    std::array<const Document*, 2> documents_;
    const Renaming& renaming_;
};

} // namespace irscope
