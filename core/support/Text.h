// Compiler texts are large and stay bytes, in `std::string`; names and messages are `QString`.
#pragma once

#include <QString>

#include <string_view>
#include <vector>

namespace irscope {

/// The names of functions and files are bytes, and need not be UTF-8. So that two of them never become one, a
/// byte that is not becomes U+FFFD followed by its two hexadecimal digits.
QString toQString(std::string_view bytes);

/// The inverse of `toQString`.
std::string toBytes(const QString& text);

/// Without their line feeds. A final line feed starts no further line.
inline std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

inline std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r");
    return first == std::string_view::npos ? ""
                                           : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

/// What follows the first `mark`; empty if there is none.
inline std::string_view textAfter(std::string_view text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? "" : text.substr(at + mark.size());
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace irscope
