#include "core/support/Edits.h"

#include <algorithm>

namespace irscope {
namespace {

/// Each replacement is a span `from` in the text that is left, and a span `to` in the text that is reached.
Span translate(std::span<const Edit> edits, Span span, bool forwards) {
    Span result = span;
    std::uint32_t growth = 0; // it wraps around if the text shrinks, and so do the sums with it
    for (const Edit& edit : edits) {
        const Span replaced{.begin = edit.span.begin + growth,
                            .end = edit.span.begin + growth + static_cast<std::uint32_t>(edit.text.size())};
        growth = replaced.end - edit.span.end;
        const Span from = forwards ? edit.span : replaced;
        const Span to = forwards ? replaced : edit.span;
        if (span.begin >= from.begin)
            result.begin = span.begin < from.end ? to.begin : span.begin - from.end + to.end;
        if (span.end > from.begin)
            result.end = span.end < from.end ? to.end : span.end - from.end + to.end;
    }
    result.end = std::max(result.begin, result.end);
    return result;
}

} // namespace

Edits merged(Edits first, const Edits& second) {
    const auto count = std::ssize(first);
    for (const Edit& edit : second)
        if (std::none_of(first.begin(), first.begin() + count,
                         [&](const Edit& kept) { return kept.span.overlaps(edit.span); }))
            first.push_back(edit);
    std::ranges::inplace_merge(first, first.begin() + count, {},
                               [](const Edit& edit) { return edit.span.begin; });
    return first;
}

std::string edited(std::string_view line, std::span<const Edit> edits) {
    std::string result;
    std::uint32_t next = 0;
    for (const Edit& edit : edits) {
        result.append(line.substr(next, edit.span.begin - next)).append(edit.text);
        next = edit.span.end;
    }
    return result.append(line.substr(next));
}

Span spanAfter(std::span<const Edit> edits, Span span) {
    return translate(edits, span, /*forwards=*/true);
}

Span spanBefore(std::span<const Edit> edits, Span span) {
    return translate(edits, span, /*forwards=*/false);
}

} // namespace irscope
