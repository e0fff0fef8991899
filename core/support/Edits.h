// Replacements within a line, which make the text that is shown out of the text that was recorded.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace irscope {

/// Bytes of a line.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
    bool operator==(const Span&) const = default;
};

struct Edit {
    Span span;
    std::string text;
};

/// The edits of one line are in order, and do not overlap.
using Edits = std::vector<Edit>;

/// Of two edits that overlap, the one from `first` stays.
Edits merged(Edits first, const Edits& second);

std::string edited(std::string_view line, std::span<const Edit> edits);

/// Where bytes of the line are after the edits, and back. A span that touches a replacement gets all of it.
Span spanAfter(std::span<const Edit> edits, Span span);
Span spanBefore(std::span<const Edit> edits, Span span);

} // namespace irscope
