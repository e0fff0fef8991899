#include "core/assembly/Compact.h"

#include "core/support/Text.h"

#include <numeric>

namespace irscope {
namespace {

std::string squeezed(std::string_view line) {
    std::string result;
    for (const char c : line)
        if (const bool isSpace = c == ' ' || c == '\t'; !isSpace || !result.ends_with(' '))
            result.push_back(isSpace ? ' ' : c);
    return result;
}

} // namespace

ListingView compactView(std::string_view listing) {
    ListingView view;
    int origin = -1;
    for (std::string_view line : splitLines(listing)) {
        ++origin;
        line = trimmed(line);
        const std::string_view first = line.substr(0, line.find_first_of(" \t"));
        const bool isComment = line.starts_with("//") || line.starts_with(';');
        const bool isLabel = first.ends_with(':');
        if (line.empty() || isComment || (!isLabel && line.starts_with('.')))
            continue;
        // Intel's lines end in the number of their vISA line, or in an empty comment.
        if (const std::size_t last = line.rfind("//");
            last != std::string_view::npos &&
            line.find_first_not_of("/ $0123456789", last) == std::string_view::npos)
            line = trimmed(line.substr(0, line.find_last_not_of('/', last) + 1));
        view.text.append(isLabel ? "" : "  ").append(squeezed(line)).push_back('\n');
        view.origins.push_back(origin);
    }
    return view;
}

ListingView fullView(std::string_view listing) {
    ListingView view{.text = std::string(listing), .origins = std::vector<int>(splitLines(listing).size())};
    std::iota(view.origins.begin(), view.origins.end(), 0);
    return view;
}

} // namespace irscope
