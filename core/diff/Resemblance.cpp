#include "core/diff/Resemblance.h"

#include <algorithm>

namespace irscope {
namespace {

/// Alignment is quadratic, so longer runs are cut into pieces of about this size.
constexpr int kMaxAlignment = 64;
constexpr int kMinPercentAlike = 45;

/// The ascending pairs whose scores add up to the most. A score of 0 makes no pair.
std::vector<Match> bestAlignment(Match begin, Match end, auto score) {
    const int rows = end.before - begin.before;
    const int columns = end.after - begin.after;
    std::vector<int> table(static_cast<std::size_t>(rows + 1) * (columns + 1));
    const auto best = [&](int row, int column) -> int& {
        return table[static_cast<std::size_t>(row) * (columns + 1) + column];
    };
    for (int row = rows - 1; row >= 0; --row)
        for (int column = columns - 1; column >= 0; --column)
            best(row, column) =
                std::max({best(row + 1, column), best(row, column + 1),
                          best(row + 1, column + 1) + score(begin.before + row, begin.after + column)});

    std::vector<Match> matches;
    for (int row = 0, column = 0; row < rows && column < columns;) {
        const int own = score(begin.before + row, begin.after + column);
        if (own > 0 && best(row, column) == best(row + 1, column + 1) + own)
            matches.push_back({.before = begin.before + row++, .after = begin.after + column++});
        else if (best(row, column) == best(row + 1, column))
            ++row;
        else
            ++column;
    }
    return matches;
}

std::vector<Match> alignInPieces(Match begin, Match end, auto score) {
    const std::int64_t rows = end.before - begin.before;
    const std::int64_t columns = end.after - begin.after;
    const std::int64_t pieces = std::min(rows, columns) / kMaxAlignment + 1;
    const auto corner = [&](std::int64_t piece) {
        return Match{.before = begin.before + static_cast<int>(rows * piece / pieces),
                     .after = begin.after + static_cast<int>(columns * piece / pieces)};
    };
    std::vector<Match> matches;
    for (std::int64_t piece = 0; piece < pieces; ++piece)
        std::ranges::copy(bestAlignment(corner(piece), corner(piece + 1), score),
                          std::back_inserter(matches));
    return matches;
}

void mark(std::span<const Document::Term> terms, std::vector<Span>& marks) {
    if (!terms.empty())
        marks.push_back({.begin = terms.front().token.begin, .end = terms.back().token.end()});
}

} // namespace

std::vector<Resemblance::Signature> Resemblance::signatures(Side side, int begin, int end) const {
    const Document& document = *documents_[side];
    std::vector<Signature> result;
    for (int line = begin; line < end; ++line) {
        Signature& signature = result.emplace_back();
        if (moves_.otherEndOf(side, line) != kNone)
            continue;
        const std::span<const Document::Term> terms = document.termsOf(line);
        for (const Document::Term& term : terms)
            if (term.token.kind != TokenKind::Punctuation)
                signature.words |= std::uint64_t{1} << renaming_.keyOf(side, term) % 64;
        if (!terms.empty() && terms[0].token.kind == TokenKind::Local)
            signature.result = renaming_.keyOf(side, terms[0]);
    }
    return result;
}

int Resemblance::score(const Signature& before, const Signature& after) {
    const int percent = 100 * std::popcount(before.words & after.words) /
                        std::max(std::popcount(before.words | after.words), 1);
    if (before.result != 0 && before.result == after.result)
        return 200 + percent;
    return percent >= kMinPercentAlike ? percent : 0;
}

std::vector<Match> Resemblance::matchWithin(Match begin, Match end) const {
    if (begin.before == end.before || begin.after == end.after)
        return {};
    const std::vector<Signature> left = signatures(Before, begin.before, end.before);
    const std::vector<Signature> right = signatures(After, begin.after, end.after);
    return alignInPieces(begin, end, [&](int before, int after) {
        return score(left[before - begin.before], right[after - begin.after]);
    });
}

std::array<std::vector<Span>, 2> Resemblance::differingWords(Match lines) const {
    const std::span<const Document::Term> left = documents_[Before]->termsOf(lines.before);
    const std::span<const Document::Term> right = documents_[After]->termsOf(lines.after);
    const auto same = [&](int before, int after) {
        return renaming_.keyOf(Before, left[before]) == renaming_.keyOf(After, right[after]) ? 1 : 0;
    };
    Match next{.before = 0, .after = 0};
    Match end{.before = static_cast<int>(left.size()), .after = static_cast<int>(right.size())};
    while (next.before < end.before && next.after < end.after && same(next.before, next.after) != 0)
        next = {.before = next.before + 1, .after = next.after + 1};
    while (next.before < end.before && next.after < end.after && same(end.before - 1, end.after - 1) != 0)
        end = {.before = end.before - 1, .after = end.after - 1};

    std::vector<Match> matches = alignInPieces(next, end, same);
    matches.push_back(end);
    std::array<std::vector<Span>, 2> marks;
    for (const Match& match : matches) {
        mark(left.subspan(next.before, match.before - next.before), marks[Before]);
        mark(right.subspan(next.after, match.after - next.after), marks[After]);
        next = {.before = match.before + 1, .after = match.after + 1};
    }
    return marks;
}

} // namespace irscope
