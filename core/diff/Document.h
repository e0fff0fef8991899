// An excerpt prepared for comparison: its tokens hashed, and its numbered names recognised as symbols.
//
// A symbol is something whose number says nothing: `%5`, a block, `@0`, a distinct metadata node. Attribute
// groups and plain metadata nodes need no such care; their tokens hash to what they stand for.
#pragma once

#include "core/diff/Excerpt.h"

#include <bit>
#include <span>

namespace irscope {

using Hash = std::uint64_t;

inline Hash hashOfText(std::string_view text) {
    return std::hash<std::string_view>()(text);
}

inline Hash combine(Hash first, Hash second) {
    const Hash mixed = (std::rotl(first, 25) ^ second) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 32;
}

inline constexpr int kNone = -1;

struct Document {
    struct Term {
        Token token;
        int symbol = kNone;
        Hash hash = 0; ///< without a symbol's number
    };

    struct Line {
        std::uint32_t firstTerm = 0;
        std::uint32_t termCount = 0;
        int defines = kNone;
        Hash shape = 0; ///< of its terms' hashes
    };

    struct Symbol {
        int definition = kNone; ///< the line
        Hash shape = 0;         ///< of that line; arguments all have one shape, and so do undefined symbols
    };

    /// A `raw` document has no symbols: every token stands for itself.
    Document(const Excerpt& excerpt, bool raw);

    std::span<const Term> termsOf(int line) const {
        return std::span(terms).subspan(lines[line].firstTerm, lines[line].termCount);
    }
    int lineCount() const { return static_cast<int>(lines.size()); }

    const Excerpt& excerpt;
    std::vector<Term> terms;
    std::vector<Line> lines;
    std::vector<Symbol> symbols;
};

} // namespace irscope
