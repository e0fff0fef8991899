#include "core/diff/Moves.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

/// The longest choice of matches that ascends on both sides. They come ascending on the side before.
std::vector<Match> longestAscending(const std::vector<Match>& matches) {
    std::vector<int> tails; // for each length, the match with the lowest line that ends such a choice
    std::vector<int> previous(matches.size());
    for (int index = 0; index < std::ssize(matches); ++index) {
        const auto place = std::ranges::lower_bound(tails, matches[index].after, {},
                                                    [&](int tail) { return matches[tail].after; });
        previous[index] = place == tails.begin() ? kNone : *std::prev(place);
        if (place == tails.end())
            tails.push_back(index);
        else
            *place = index;
    }
    std::vector<Match> longest;
    for (int index = tails.empty() ? kNone : tails.back(); index != kNone; index = previous[index])
        longest.push_back(matches[index]);
    std::ranges::reverse(longest);
    return longest;
}

/// For each line, the id of its block; that is 0 for an entry block without a label.
std::vector<std::uint32_t> blocksOf(const Excerpt& excerpt) {
    std::vector<std::uint32_t> blocks;
    blocks.reserve(excerpt.lines.size());
    std::uint32_t block = 0;
    for (const Excerpt::Line& line : excerpt.lines)
        blocks.push_back(block = line.id != 0 && !line.text.starts_with(' ') ? line.id : block);
    return blocks;
}

} // namespace

Moves::Moves(const Document& before, const Document& after, const Renaming& renaming)
    : documents_{&before, &after}, keys_{renaming.lineKeys(Before), renaming.lineKeys(After)} {
    for (const Side side : {Before, After}) {
        otherEnds_[side].assign(keys_[side].size(), kNone);
        isSettled_[side].assign(keys_[side].size(), false);
    }
    const std::vector<Match> sameIds = matchByIds();
    moveAcrossBlocks(sameIds);
    fixEqualLines();
    settle(sameIds);
    if (before.excerpt.dialect->traits().movesShowInText)
        moveByText(sameIds);
    moveAttachedLines();
}

std::vector<Match> Moves::matchByIds() const {
    std::unordered_map<std::uint32_t, int> lineById(keys_[After].size());
    for (int line = 0; line < std::ssize(keys_[After]); ++line)
        if (lineAt(After, line).id != 0)
            lineById.emplace(lineAt(After, line).id, line);
    std::vector<Match> matches;
    for (int line = 0; line < std::ssize(keys_[Before]); ++line)
        if (const auto found = lineById.extract(lineAt(Before, line).id))
            matches.push_back({.before = line, .after = found.mapped()});
    return matches;
}

/// The id of a machine instruction comes from its address, which a new instruction may take over. So there
/// the text has to agree too, but for the flags that any move changes.
bool Moves::isSameInstruction(Match lines) const {
    const Dialect& dialect = *documents_[After]->excerpt.dialect;
    if (!dialect.traits().hasRegisters || areEqual(lines))
        return true;
    const auto wordsOf = [&](Side side, int line) {
        std::vector<std::string_view> words;
        for (const Document::Term& term : documents_[side]->termsOf(line))
            if (const std::string_view word = term.token.in(lineAt(side, line).text);
                !dialect.isBookkeeping(word))
                words.push_back(word);
        return words;
    };
    const std::vector<std::string_view> left = wordsOf(Before, lines.before);
    const std::vector<std::string_view> right = wordsOf(After, lines.after);
    const bool definesTheSame =
        !left.empty() && !right.empty() && left[0] == right[0] && left[0].starts_with('%');
    return definesTheSame || left == right;
}

bool Moves::isFree(Match lines) const {
    return !isSettled_[Before][lines.before] && !isSettled_[After][lines.after];
}

void Moves::fix(const std::vector<Match>& lines) {
    for (const Match& match : lines)
        isSettled_[Before][match.before] = isSettled_[After][match.after] = true;
    const auto added = fixed_.insert(fixed_.end(), lines.begin(), lines.end());
    std::ranges::inplace_merge(fixed_, added, {}, &Match::before);
}

void Moves::move(Match lines) {
    otherEnds_[Before][lines.before] = lines.after;
    otherEnds_[After][lines.after] = lines.before;
    isSettled_[Before][lines.before] = isSettled_[After][lines.after] = true;
}

/// When ten instructions are hoisted out of a loop, the shortest diff moves the loop's label down instead.
/// So what goes from one lasting block to another has moved, whatever that costs.
void Moves::moveAcrossBlocks(const std::vector<Match>& sameIds) {
    const std::vector<std::uint32_t> before = blocksOf(documents_[Before]->excerpt);
    const std::vector<std::uint32_t> after = blocksOf(documents_[After]->excerpt);
    std::unordered_set<std::uint32_t> lasting{0};
    for (const Match& match : sameIds)
        if (before[match.before] == lineAt(Before, match.before).id)
            lasting.insert(before[match.before]);
    for (const Match& match : sameIds)
        if (before[match.before] != after[match.after] && lasting.contains(before[match.before]) &&
            lasting.contains(after[match.after]) && isSameInstruction(match))
            move(match);
}

void Moves::fixEqualLines() {
    std::array<std::vector<Hash>, 2> keys = keys_;
    for (const Side side : {Before, After})
        for (std::size_t line = 0; line < keys[side].size(); ++line)
            if (isSettled_[side][line])
                keys[side][line] = combine(keys[side][line], 1 + side);
    fix(matchInOrder(keys[Before], keys[After]));
}

/// An instruction that has changed stays if it is between the same fixed lines, and in order with the others.
void Moves::settle(const std::vector<Match>& sameIds) {
    std::vector<Match> open;
    std::vector<Match> inPlace;
    for (const Match& match : sameIds) {
        if (!isFree(match))
            continue;
        open.push_back(match);
        if (std::ranges::lower_bound(fixed_, match.before, {}, &Match::before) ==
            std::ranges::lower_bound(fixed_, match.after, {}, &Match::after))
            inPlace.push_back(match);
    }
    fix(longestAscending(inPlace));
    for (const Match& match : open)
        if (isFree(match) && isSameInstruction(match))
            move(match);
}

/// With ids, this finds an instruction whose place a namesake has taken among the fixed lines.
void Moves::moveByText(const std::vector<Match>& sameIds) {
    const bool hasIds = std::ranges::any_of(documents_[After]->excerpt.lines, &Excerpt::Line::id);
    std::array candidates{std::vector<Hash>(keys_[Before].size()), std::vector<Hash>(keys_[After].size())};
    std::array<int, 2> counts{};
    const auto consider = [&](Side side, int line) {
        if (isSettled_[side][line] || !lineAt(side, line).text.starts_with(' '))
            return;
        candidates[side][line] = keys_[side][line];
        ++counts[side];
    };
    for (const Side side : {Before, After}) {
        for (const Match& match : sameIds)
            consider(side, side == Before ? match.before : match.after);
        for (int line = 0; !hasIds && line < std::ssize(keys_[side]); ++line)
            consider(side, line);
    }
    if (counts[Before] > 0 && counts[After] > 0)
        for (const Match& match : matchUnique(candidates[Before], candidates[After]))
            move(match);
}

/// Lines without an id go with the line above: the cases of a switch, or the successors of a block.
void Moves::moveAttachedLines() {
    for (int line = 1; line < std::ssize(keys_[Before]); ++line) {
        const Match next{.before = line, .after = otherEnds_[Before][line - 1] + 1};
        if (next.after > 0 && next.after < std::ssize(keys_[After]) && lineAt(Before, line).id == 0 &&
            isFree(next) && areEqual(next))
            move(next);
    }
}

} // namespace irscope
