#include "core/trace/Patch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <xxhash.h>

namespace irscope {
namespace {

/// To keep less saves nothing, and a line such as `}` is more likely to lead astray.
constexpr std::size_t kShortestKept = 48;
constexpr std::size_t kBytesPerSlot = 64;

/// The length of the whole lines that both start with.
std::size_t commonLines(std::string_view one, std::string_view other) {
    constexpr std::size_t kStride = 64;
    const std::size_t most = std::min(one.size(), other.size());
    std::size_t same = 0;
    while (same + kStride <= most && std::memcmp(&one[same], &other[same], kStride) == 0)
        same += kStride;
    while (same < most && one[same] == other[same])
        ++same;
    return one.substr(0, same).rfind('\n') + 1;
}

/// Reads one of the two texts line by line, and remembers where it has seen each. It may forget some.
class LineReader {
public:
    LineReader(std::string_view text, std::size_t slotCount) : text_(text), starts_(slotCount) {}

    bool atEnd() const { return next_ == text_.size(); }
    void moveTo(std::size_t position) { first_ = next_ = position; }

    /// Reads a line. If `other` has read the same since it was moved, gives where it is here and there.
    std::optional<std::pair<std::size_t, std::size_t>> findNextIn(const LineReader& other) {
        if (atEnd())
            return std::nullopt;
        const std::size_t here = next_;
        next_ = std::min(text_.find('\n', here), text_.size() - 1) + 1;
        const std::size_t slot = XXH3_64bits(&text_[here], next_ - here) & (starts_.size() - 1);
        if (starts_[slot] <= first_) // of equal lines, the nearest is the likeliest
            starts_[slot] = here + 1;

        if (other.starts_[slot] <= other.first_)
            return std::nullopt;
        const std::size_t there = other.starts_[slot] - 1;
        const std::size_t length = std::max(next_ - here, kShortestKept);
        return text_.substr(here, length) == other.text_.substr(there, length) && text_[next_ - 1] == '\n'
                   ? std::optional(std::pair(here, there))
                   : std::nullopt;
    }

private:
    std::string_view text_;
    std::vector<std::uint32_t> starts_; ///< by hash, plus one
    std::size_t first_ = 0;
    std::size_t next_ = 0;
};

} // namespace

/// After each difference, it reads on in both texts by turns until they meet again.
Patch patchBetween(std::string_view before, std::string_view after) {
    const std::size_t slotCount = std::bit_ceil(after.size() / kBytesPerSlot + 1);
    LineReader old(before, slotCount);
    LineReader fresh(after, slotCount);
    Patch patch;
    for (std::size_t from = 0, to = 0; from < before.size() || to < after.size();) {
        const std::size_t kept = commonLines(before.substr(from), after.substr(to));
        old.moveTo(from += kept);
        fresh.moveTo(to += kept);

        std::optional<std::pair<std::size_t, std::size_t>> meeting;
        while (!meeting && !(old.atEnd() && fresh.atEnd())) {
            meeting = old.findNextIn(fresh);
            if (const auto reversed = meeting ? std::nullopt : fresh.findNextIn(old))
                meeting = {reversed->second, reversed->first};
        }
        const auto [nextFrom, nextTo] = meeting.value_or(std::pair(before.size(), after.size()));
        patch.hunks.push_back({.kept = kept, .removed = nextFrom - from, .added = nextTo - to});
        patch.added += after.substr(to, nextTo - to);
        from = nextFrom;
        to = nextTo;
    }
    return patch;
}

std::optional<std::string> removedBy(const std::vector<Patch::Hunk>& hunks, std::string_view before) {
    std::string removed;
    for (const Patch::Hunk& hunk : hunks) {
        if (hunk.kept > before.size() || hunk.removed > before.size() - hunk.kept)
            return std::nullopt;
        removed += before.substr(hunk.kept, hunk.removed);
        before.remove_prefix(hunk.kept + hunk.removed);
    }
    return removed;
}

std::optional<std::string> patched(std::string_view before, const Patch& patch) {
    std::string after;
    after.reserve(before.size() + patch.added.size());
    std::string_view added = patch.added;
    for (const Patch::Hunk& hunk : patch.hunks) {
        if (hunk.kept > before.size() || hunk.removed > before.size() - hunk.kept ||
            hunk.added > added.size())
            return std::nullopt;
        after.append(before.substr(0, hunk.kept)).append(added.substr(0, hunk.added));
        before.remove_prefix(hunk.kept + hunk.removed);
        added.remove_prefix(hunk.added);
    }
    return after;
}

} // namespace irscope
