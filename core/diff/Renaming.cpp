#include "core/diff/Renaming.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace irscope {
namespace {

constexpr int kVotesOfDefinition = 3;
constexpr int kPropagationRounds = 3;

/// For each line, a hash of all that it is computed from, as far as that stands above it.
std::vector<Hash> dataFlowKeys(const Document& document) {
    std::vector<Hash> keys(document.lines.size());
    for (int line = 0; line < document.lineCount(); ++line) {
        Hash key = document.lines[line].shape;
        for (const Document::Term& term : document.termsOf(line)) {
            if (term.token.kind == TokenKind::Label && line + 1 < document.lineCount())
                key = combine(key, document.lines[line + 1].shape);
            if (term.symbol == kNone)
                continue;
            const Document::Symbol& symbol = document.symbols[term.symbol];
            const bool isAbove = symbol.definition != kNone && symbol.definition < line;
            key = combine(key, isAbove ? keys[symbol.definition] : symbol.shape);
        }
        keys[line] = key;
    }
    return keys;
}

/// Tells like definitions apart by what uses them.
std::vector<Hash> withUsers(const Document& document, std::vector<Hash> keys) {
    for (int line = 0; line < document.lineCount(); ++line) {
        Hash position = 0;
        for (const Document::Term& term : document.termsOf(line)) {
            const int definition = term.symbol != kNone ? document.symbols[term.symbol].definition : kNone;
            if (definition != kNone && definition != line)
                keys[definition] += combine(document.lines[line].shape, position);
            ++position;
        }
    }
    return keys;
}

} // namespace

Renaming::Renaming(const Document& before, const Document& after)
    : documents_{&before, &after}, partners_{std::vector<int>(before.symbols.size(), kNone),
                                             std::vector<int>(after.symbols.size(), kNone)} {
    const auto complete = [&] { return pairs_ == std::min(before.symbols.size(), after.symbols.size()); };
    const auto sameShape = [this](int left, int right) { return haveSameShape(left, right); };

    // From the surest evidence to the weakest.
    pairByIds();
    if (!complete()) {
        const std::vector<Hash> left = dataFlowKeys(before);
        const std::vector<Hash> right = dataFlowKeys(after);
        pairByVotes(matchUnique(withUsers(before, left), withUsers(after, right)), sameShape);
        pairByVotes(matchUnique(left, right), sameShape);
    }
    for (int round = 0; round < kPropagationRounds && !complete(); ++round)
        if (!pairByVotes(matchUnique(keys(Before, true), keys(After, true)), sameShape))
            break;
    if (!complete())
        pairByOrder();
    if (!complete() && before.excerpt.dialect->traits().renamesAllValues)
        pairByNames();
}

/// Where a pass has changed every type, no two lines are alike, but most values have the names that they had.
void Renaming::pairByNames() {
    std::unordered_map<std::string_view, std::deque<int>> unpaired;
    for (const Side side : {Before, After}) {
        const Document& document = *documents_[side];
        std::vector<bool> seen(document.symbols.size());
        for (int line = 0; line < document.lineCount(); ++line)
            for (const Document::Term& term : document.termsOf(line)) {
                if (term.symbol == kNone || partners_[side][term.symbol] != kNone || seen[term.symbol])
                    continue;
                seen[term.symbol] = true;
                std::deque<int>& namesakes = unpaired[term.token.in(document.excerpt.lines[line].text)];
                if (side == Before) {
                    namesakes.push_back(term.symbol);
                } else if (!namesakes.empty()) {
                    pair(namesakes.front(), term.symbol);
                    namesakes.pop_front();
                }
            }
    }
}

Hash Renaming::key(Side side, const Document::Term& term, bool hideUnpaired) const {
    if (term.symbol == kNone)
        return term.hash;
    const int partner = partners_[side][term.symbol];
    if (partner != kNone)
        return combine(term.hash, 3 * static_cast<Hash>(side == Before ? term.symbol : partner));
    return hideUnpaired ? term.hash : combine(term.hash, 3 * static_cast<Hash>(term.symbol) + 1 + side);
}

std::vector<Hash> Renaming::keys(Side side, bool hideUnpaired) const {
    const Document& document = *documents_[side];
    std::vector<Hash> result(document.lines.size());
    for (int line = 0; line < document.lineCount(); ++line) {
        result[line] = document.lines[line].shape;
        for (const Document::Term& term : document.termsOf(line))
            if (term.symbol != kNone)
                result[line] = combine(result[line], key(side, term, hideUnpaired));
    }
    return result;
}

bool Renaming::haveSameShape(int before, int after) const {
    return documents_[Before]->symbols[before].shape == documents_[After]->symbols[after].shape;
}

void Renaming::pair(int before, int after) {
    if (before == kNone || after == kNone || partners_[Before][before] != kNone ||
        partners_[After][after] != kNone)
        return;
    partners_[Before][before] = after;
    partners_[After][after] = before;
    ++pairs_;
}

void Renaming::pairByIds() {
    std::unordered_map<std::uint32_t, int> symbolById;
    for (int line = 0; line < documents_[Before]->lineCount(); ++line)
        if (const std::uint32_t id = documents_[Before]->excerpt.lines[line].id; id != 0)
            symbolById[id] = documents_[Before]->lines[line].defines;
    for (int line = 0; line < documents_[After]->lineCount(); ++line)
        if (const auto known = symbolById.find(documents_[After]->excerpt.lines[line].id);
            known != symbolById.end())
            pair(known->second, documents_[After]->lines[line].defines);
}

bool Renaming::pairByVotes(const std::vector<Match>& matches, auto mayPair) {
    std::unordered_map<std::uint64_t, int> tally;
    for (const Match& match : matches) {
        const std::span<const Document::Term> left = documents_[Before]->termsOf(match.before);
        const std::span<const Document::Term> right = documents_[After]->termsOf(match.after);
        const bool isHeader = documents_[Before]->excerpt.lines[match.before].text.starts_with("define ");
        for (std::size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
            const int before = left[index].symbol;
            const int after = right[index].symbol;
            if (before == kNone || after == kNone || partners_[Before][before] != kNone ||
                partners_[After][after] != kNone || !mayPair(before, after))
                continue;
            // An unchanged header settles its arguments, however they are used.
            const bool defines = documents_[Before]->lines[match.before].defines == before;
            tally[static_cast<std::uint64_t>(before) << 32 | after] += isHeader
                                                                           ? static_cast<int>(matches.size())
                                                                       : defines ? kVotesOfDefinition
                                                                                 : 1;
        }
    }

    std::vector<std::pair<int, std::uint64_t>> ranking;
    ranking.reserve(tally.size());
    for (const auto& [candidates, votes] : tally)
        ranking.emplace_back(-votes, candidates);
    std::ranges::sort(ranking);
    for (const auto& [votes, candidates] : ranking)
        pair(static_cast<int>(candidates >> 32), static_cast<int>(candidates & 0xffffffffU));
    return !ranking.empty();
}

/// Also pairs a value with the different one that took its place, so that its users do not show as changed.
void Renaming::pairByOrder() {
    const std::vector<Match> matches = matchInOrder(keys(Before, true), keys(After, true));
    const auto gapOf = [&](Side side, int symbol) {
        const int line = documents_[side]->symbols[symbol].definition;
        const auto next =
            std::ranges::lower_bound(matches, line, {}, side == Before ? &Match::before : &Match::after);
        return line == kNone ? kNone : next - matches.begin();
    };
    pairByVotes(matches, [&](int before, int after) {
        return haveSameShape(before, after) ||
               (gapOf(Before, before) != kNone && gapOf(Before, before) == gapOf(After, after));
    });
}

} // namespace irscope
