// A text as the hunks that make it of an earlier one. Most passes change a few lines of many.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace irscope {

struct Patch {
    /// Counts of bytes, in the order in which they apply.
    struct Hunk {
        std::uint64_t kept = 0;
        std::uint64_t removed = 0;
        std::uint64_t added = 0;

        static auto fields(auto& self) { return std::tie(self.kept, self.removed, self.added); }
    };

    std::vector<Hunk> hunks; ///< they cover all of both texts
    std::string added;       ///< the bytes of all hunks, one after another
};

/// It keeps whole lines. It takes linear time, and is not the shortest.
Patch patchBetween(std::string_view before, std::string_view after);

/// All the bytes that the hunks remove; nothing if they do not fit the text.
std::optional<std::string> removedBy(const std::vector<Patch::Hunk>& hunks, std::string_view before);

/// Nothing if the patch does not fit the text.
std::optional<std::string> patched(std::string_view before, const Patch& patch);

} // namespace irscope
