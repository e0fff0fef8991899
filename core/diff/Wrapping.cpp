#include "core/diff/Wrapping.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr int kMinColumns = 24;
constexpr int kTabWidth = 8;
/// An editor draws a control character, or a byte that is not UTF-8, as a small box with its code.
constexpr int kWidthOfBox = 4;

struct Character {
    std::uint32_t bytes = 1;
    int width = 1;
};

Character characterAt(std::string_view line, std::size_t at, int column) {
    const auto lead = static_cast<unsigned char>(line[at]);
    if (lead == '\t')
        return {.width = kTabWidth - column % kTabWidth};
    if (lead < 0x80)
        return {.width = lead < ' ' && lead != '\r' ? kWidthOfBox : 1};
    const std::uint32_t bytes = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    const std::string_view rest = line.substr(at + 1, bytes - 1);
    if (lead < 0xc2 || rest.size() != bytes - 1 ||
        !std::ranges::all_of(rest, [](char byte) { return (byte & 0xc0) == 0x80; }))
        return {.width = kWidthOfBox};
    return {.bytes = bytes, .width = lead >= 0xe3 ? 2 : 1}; // East Asian scripts start at U+3000
}

} // namespace

std::vector<Span> wrap(std::string_view line, int columns) {
    columns = std::max(columns, kMinColumns);
    std::vector<Span> pieces;
    do {
        const std::uint32_t begin = pieces.empty() ? 0 : pieces.back().end;
        std::uint32_t end = begin;
        std::uint32_t afterComma = 0;
        std::uint32_t afterSpace = 0;
        for (int column = pieces.empty() ? 0 : kWrapIndent; end < line.size();) {
            const Character next = characterAt(line, end, column);
            column += next.width;
            if (column > columns) {
                end = afterComma != 0 ? afterComma : afterSpace != 0 ? afterSpace : end;
                break;
            }
            end += next.bytes;
            if (line[end - 1] == ' ' && column > columns / 2)
                (line[end - 2] == ',' && column > columns * 2 / 3 ? afterComma : afterSpace) = end;
        }
        pieces.push_back({.begin = begin, .end = end});
    } while (pieces.back().end < line.size());
    return pieces;
}

} // namespace irscope
