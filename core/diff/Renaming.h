// Works out which symbol before is which symbol after, so that a new number is no change.
//
// The result is one-to-one whatever the evidence. So lines that come out equal really are the same up to
// renumbering: a poor guess can show too many changes, but it cannot make a changed text look unchanged.
#pragma once

#include "core/diff/LineMatcher.h"

#include <array>

namespace irscope {

class Renaming {
public:
    Renaming(const Document& before, const Document& after);

    /// Equal for terms that are the same up to renumbering.
    Hash keyOf(Side side, const Document::Term& term) const {
        return key(side, term, /*hideUnpaired=*/false);
    }
    std::vector<Hash> lineKeys(Side side) const { return keys(side, /*hideUnpaired=*/false); }

    /// The same symbol on the other side; `kNone` if that has none.
    int partnerOf(Side side, int symbol) const { return partners_[side][symbol]; }

private:
    Hash key(Side side, const Document::Term& term, bool hideUnpaired) const;
    std::vector<Hash> keys(Side side, bool hideUnpaired) const;

    void pairByIds();
    void pairByOrder();
    void pairByNames();
    /// Each match votes for pairing the symbols that stand in the same places of its lines.
    bool pairByVotes(const std::vector<Match>& matches, auto mayPair);
    bool haveSameShape(int before, int after) const;
    void pair(int before, int after);

    std::array<const Document*, 2> documents_;
    std::array<std::vector<int>, 2> partners_;
    std::size_t pairs_ = 0;
};

} // namespace irscope
