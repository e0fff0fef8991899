#include "core/diff/Footnotes.h"

#include "core/support/Text.h"

#include <ranges>
#include <unordered_set>

namespace irscope {
namespace {

using Footnote = std::pair<Reference, std::string_view>;

/// Nearly all debug info leads to the compile unit and to types, and from there to all the rest.
bool leadsEverywhere(std::string_view definition) {
    const std::string_view kind = definition.substr(0, definition.find('('));
    return contains(kind, "!DI") && (kind.ends_with("CompileUnit") || kind.ends_with("Type"));
}

std::vector<Footnote> reachedFrom(const Excerpt& excerpt, const DefinitionLookup& lookup, auto includes) {
    std::vector<Reference> unvisited;
    const auto push = [&](std::string_view text) {
        const std::vector<Reference> references = referencesIn(text);
        unvisited.insert(unvisited.end(), references.rbegin(), references.rend());
    };
    for (const Excerpt::Line& line : excerpt.lines | std::views::reverse)
        if (includes(line))
            push(line.text);

    std::vector<Footnote> footnotes;
    std::unordered_set<std::uint64_t> seen;
    while (!unvisited.empty()) {
        const Reference reference = unvisited.back();
        unvisited.pop_back();
        const std::string_view definition = seen.insert(reference.key()).second ? lookup(reference) : "";
        if (definition.empty())
            continue;
        footnotes.emplace_back(reference, definition);
        if (!leadsEverywhere(definition))
            push(definition);
    }
    return footnotes;
}

std::unordered_set<std::uint32_t> idsOnBothSides(const std::array<Excerpt, 2>& sides) {
    std::unordered_set<std::uint32_t> before;
    for (const Excerpt::Line& line : sides[0].lines)
        before.insert(line.id);
    std::unordered_set<std::uint32_t> both;
    for (const Excerpt::Line& line : sides[1].lines)
        if (line.id != 0 && before.contains(line.id))
            both.insert(line.id);
    return both;
}

} // namespace

void addFootnotes(std::array<Excerpt, 2>& sides, const std::array<DefinitionLookup, 2>& definitions,
                  Order order) {
    // With nothing in common, as when a compiler has loaded the module anew, numbers cannot be compared.
    const std::unordered_set<std::uint32_t> lasting = idsOnBothSides(sides);
    const auto lasts = [&](const Excerpt::Line& line) {
        return lasting.empty() || lasting.contains(line.id) || (line.id == 0 && !line.text.starts_with(' '));
    };
    std::unordered_set<std::uint64_t> wanted;
    for (const std::size_t side : {0, 1})
        for (const auto& [reference, definition] : reachedFrom(sides[side], definitions[side], lasts))
            wanted.insert(reference.key());

    for (const std::size_t side : {0, 1}) {
        std::vector<Footnote> footnotes =
            reachedFrom(sides[side], definitions[side], [](const auto&) { return true; });
        std::erase_if(footnotes,
                      [&](const Footnote& footnote) { return !wanted.contains(footnote.first.key()); });
        if (order == Order::ByNumber)
            std::ranges::sort(footnotes, {}, [](const Footnote& footnote) {
                return std::pair(footnote.first.sigil != '#', footnote.first.number);
            });
        for (const auto& [reference, definition] : footnotes)
            sides[side].lines.push_back({.text = std::string(definition)});
    }
}

} // namespace irscope
