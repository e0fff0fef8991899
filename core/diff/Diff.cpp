#include "core/diff/Diff.h"

#include "core/diff/Renumbering.h"
#include "core/diff/Resemblance.h"

#include <algorithm>
#include <future>
#include <unordered_map>

namespace irscope {
namespace {

constexpr std::size_t kLinesWorthAThread = 700;

class RowBuilder {
public:
    RowBuilder(const Document& before, const Document& after)
        : renaming_(before, after), moves_(before, after, renaming_),
          resemblance_(before, after, renaming_, moves_) {
        for (const Match& match : moves_.fixedLines()) {
            addGapUpTo(match);
            addPair(match, !moves_.areEqual(match));
        }
        addGapUpTo({.before = before.lineCount(), .after = after.lineCount()});
        linkMoves();
        renumberRemovedLines(rows_, before, after, renaming_);
    }

    std::vector<Diff::Row> take() { return std::move(rows_); }

private:
    void addPair(Match lines, bool changed) {
        rows_.push_back({.line = {next_.before++, next_.after++}, .changed = changed});
        if (changed)
            rows_.back().marks = resemblance_.differingWords(lines);
    }

    void addGapUpTo(Match end) {
        for (const Match& alike : resemblance_.matchWithin(next_, end)) {
            addUnrelatedUpTo(alike);
            addPair(alike, /*changed=*/true);
        }
        addUnrelatedUpTo(end);
    }

    /// To save room, a line that went stands beside one that came. A line that moved stands alone.
    void addUnrelatedUpTo(Match end) {
        while (next_.before < end.before || next_.after < end.after) {
            const bool movesAway =
                next_.before < end.before && moves_.otherEndOf(Before, next_.before) != kNone;
            const bool movesHere = next_.after < end.after && moves_.otherEndOf(After, next_.after) != kNone;
            const bool takesBefore = next_.before < end.before && (movesAway || !movesHere);
            const bool takesAfter = next_.after < end.after && !movesAway;
            if (movesAway)
                departures_.push_back(static_cast<int>(rows_.size()));
            else if (movesHere)
                arrivals_[next_.after] = static_cast<int>(rows_.size());
            rows_.push_back(
                {.line = {takesBefore ? next_.before++ : kNone, takesAfter ? next_.after++ : kNone},
                 .changed = true});
        }
    }

    void linkMoves() {
        for (const int departure : departures_) {
            const int line = rows_[departure].line[Before];
            const Match lines{.before = line, .after = moves_.otherEndOf(Before, line)};
            const int arrival = rows_[departure].otherEnd = arrivals_[lines.after];
            rows_[arrival].otherEnd = departure;
            std::array<std::vector<Span>, 2> marks = resemblance_.differingWords(lines);
            rows_[departure].marks[Before] = std::move(marks[Before]);
            rows_[arrival].marks[After] = std::move(marks[After]);
        }
    }

    Renaming renaming_;
    Moves moves_;
    Resemblance resemblance_;
    Match next_{.before = 0, .after = 0};
    std::vector<Diff::Row> rows_;
    std::vector<int> departures_;           ///< the rows that lines move away from
    std::unordered_map<int, int> arrivals_; ///< the rows that they move to, by line
};

} // namespace

LineCounts& LineCounts::operator+=(const LineCounts& other) {
    added += other.added;
    removed += other.removed;
    moved += other.moved;
    return *this;
}

std::string LineCounts::toString() const {
    std::string changes = "−" + std::to_string(removed) + " +" + std::to_string(added);
    if (moved == 0)
        return changes;
    return (added + removed > 0 ? changes + ", " : "") + std::to_string(moved) + " moved";
}

LineCounts Diff::counts() const {
    const int moved = static_cast<int>(std::ranges::count_if(rows, &Row::isMove)) / 2;
    return {.added = countChanged(After) - moved, .removed = countChanged(Before) - moved, .moved = moved};
}

bool Diff::empty() const {
    return std::ranges::none_of(rows, &Row::changed);
}

int Diff::countChanged(Side side) const {
    return static_cast<int>(std::ranges::count_if(
        rows, [side](const Row& row) { return row.changed && row.line[side] != kNone; }));
}

std::string_view Diff::textAt(int row, Side side) const {
    const int line = rows[row].line[side];
    return line == kNone ? std::string_view() : sides[side].lines[line].text;
}

Diff compare(Excerpt before, Excerpt after, bool raw) {
    Diff diff{.sides = {std::move(before), std::move(after)}};
    const std::vector<Excerpt::Line>& left = diff.sides[Before].lines;
    if (std::ranges::equal(left, diff.sides[After].lines, {}, &Excerpt::Line::text, &Excerpt::Line::text)) {
        for (int line = 0; line < std::ssize(left); ++line)
            diff.rows.push_back({.line = {line, line}});
    } else {
        std::future<Document> old =
            std::async(left.size() > kLinesWorthAThread ? std::launch::async : std::launch::deferred,
                       [&] { return Document(diff.sides[Before], raw); });
        const Document now(diff.sides[After], raw);
        diff.rows = RowBuilder(old.get(), now).take();
    }
    return diff;
}

std::vector<RowRange> hunksOf(const Diff& diff, int context) {
    const int count = static_cast<int>(diff.rows.size());
    context = std::min(context, count);
    std::vector<RowRange> hunks;
    for (int row = 0; row < count; ++row) {
        if (!diff.rows[row].changed)
            continue;
        if (hunks.empty() || hunks.back().end < row - context)
            hunks.push_back({.begin = std::max(row - context, 0)});
        hunks.back().end = std::min(row + context + 1, count);
    }
    return hunks;
}

std::vector<RowRange> runsOf(const Diff& diff, RowRange rows) {
    std::vector<RowRange> runs;
    for (int row = rows.begin; row < rows.end; ++row) {
        if (runs.empty() || diff.rows[row].changed != diff.rows[row - 1].changed)
            runs.push_back({.begin = row});
        runs.back().end = row + 1;
    }
    return runs;
}

} // namespace irscope
