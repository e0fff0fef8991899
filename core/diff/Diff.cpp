#include "core/diff/Diff.h"

#include "core/diff/Resemblance.h"

#include <algorithm>
#include <future>

namespace irscope {
namespace {

constexpr std::size_t kLinesWorthAThread = 700;

class RowBuilder {
public:
    RowBuilder(const Document& before, const Document& after)
        : renaming_(before, after), resemblance_(before, after, renaming_) {
        for (const Match& match : matchInOrder(renaming_.lineKeys(Before), renaming_.lineKeys(After))) {
            addGapUpTo(match);
            rows_.push_back({.line = {next_.before++, next_.after++}});
        }
        addGapUpTo({.before = before.lineCount(), .after = after.lineCount()});
    }

    std::vector<Diff::Row> take() { return std::move(rows_); }

private:
    void addGapUpTo(Match end) {
        for (const Match& alike : resemblance_.matchWithin(next_, end)) {
            addUnrelatedUpTo(alike);
            rows_.push_back({.line = {next_.before++, next_.after++},
                             .changed = true,
                             .marks = resemblance_.differingWords(alike)});
        }
        addUnrelatedUpTo(end);
    }

    void addUnrelatedUpTo(Match end) {
        while (next_.before < end.before || next_.after < end.after)
            rows_.push_back({.line = {next_.before < end.before ? next_.before++ : kNone,
                                      next_.after < end.after ? next_.after++ : kNone},
                             .changed = true});
    }

    Renaming renaming_;
    Resemblance resemblance_;
    Match next_{.before = 0, .after = 0};
    std::vector<Diff::Row> rows_;
};

} // namespace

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
