#include "core/diff/LineMatcher.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <git2.h>

namespace irscope {
namespace {

std::string toLines(std::span<const Hash> keys) {
    std::string text;
    std::array<char, 16> digits{};
    for (const Hash key : keys)
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), key, 32).ptr).push_back('\n');
    return text;
}

/// What lies between the hunks matches.
struct Collector {
    std::vector<Match> matches;
    Match next{.before = 0, .after = 0};

    void matchUpTo(int before) {
        while (next.before < before)
            matches.push_back({.before = next.before++, .after = next.after++});
    }

    static int onHunk(const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* self) {
        auto& collector = *static_cast<Collector*>(self);
        // Lines count from 1, and an empty range is named after the line before it.
        collector.matchUpTo(hunk->old_lines == 0 ? hunk->old_start : hunk->old_start - 1);
        collector.next.before += hunk->old_lines;
        collector.next.after += hunk->new_lines;
        return 0;
    }
};

} // namespace

std::vector<Match> matchInOrder(std::span<const Hash> before, std::span<const Hash> after) {
    static const bool ready = git_libgit2_init() > 0;
    if (before.empty() || after.empty() || !ready)
        return {};

    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT;
    options.context_lines = 0;
    const std::string left = toLines(before);
    const std::string right = toLines(after);
    Collector collector;
    if (git_diff_buffers(left.data(), left.size(), nullptr, right.data(), right.size(), nullptr, &options,
                         nullptr, nullptr, Collector::onHunk, nullptr, &collector) != 0)
        return {};
    collector.matchUpTo(static_cast<int>(before.size()));
    return std::move(collector.matches);
}

std::vector<Match> matchUnique(const std::vector<Hash>& before, const std::vector<Hash>& after) {
    std::vector<std::tuple<Hash, Side, int>> all;
    for (const Side side : {Before, After})
        for (int line = 0; const Hash key : side == Before ? before : after)
            all.emplace_back(key, side, line++);
    std::ranges::sort(all);

    std::vector<Match> matches;
    const auto keyAt = [&](std::size_t index) { return index < all.size() ? std::get<Hash>(all[index]) : 0; };
    for (std::size_t index = 0; index + 1 < all.size(); ++index) {
        const auto& [key, side, line] = all[index];
        if (key != 0 && keyAt(index - 1) != key && keyAt(index + 1) == key && keyAt(index + 2) != key &&
            side != std::get<Side>(all[index + 1]))
            matches.push_back({.before = line, .after = std::get<int>(all[index + 1])});
    }
    return matches;
}

} // namespace irscope
