// What each `!N` and `#N` stands for, at each step. Numbers last for a whole run, but a pass can alter a
// node.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irscope {

/// `!N` or `#N`.
struct Reference {
    char sigil = '!';
    std::uint32_t number = 0;

    auto operator<=>(const Reference&) const = default;
    std::uint64_t key() const { return std::uint64_t{number} << 1 | (sigil == '#' ? 1 : 0); }
};

/// The references in a text, in its order, with repeats.
std::vector<Reference> referencesIn(std::string_view text);

/// With the numbers after `!` and `#` taken out, for comparing lines of different prints.
std::string withoutReferences(std::string_view line);

/// Gives the line that defines a reference, or nothing.
using DefinitionLookup = std::function<std::string_view(Reference)>;

/// For a text that stands alone, such as a whole module. The lookup keeps the text.
DefinitionLookup definitionsIn(std::string text);

class Definitions {
public:
    /// `lines` are a step's definitions. Steps must come in order.
    void add(int step, std::string lines);

    /// The defining line, without its line feed; empty if there is none by then. Valid as long as this table.
    std::string_view find(Reference reference, int step) const;

    /// The last step up to this one that defined something anew, or 0.
    int lastAlterationUpTo(int step) const;

private:
    struct Version {
        int step;
        std::string_view line;
    };

    std::deque<std::string> texts_;
    std::vector<int> alterations_{0};
    std::unordered_map<std::uint64_t, std::vector<Version>> versions_;
};

} // namespace irscope
