#include "core/diff/Brief.h"

#include "core/support/Text.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

constexpr int kMinRepeats = 3;
constexpr std::string_view kEllipsis = "…";

std::string_view textOf(const Edit& phrase, std::string_view line) {
    return line.substr(phrase.span.begin, phrase.span.end - phrase.span.begin);
}

bool touches(Span span, std::span<const Span> marks) {
    return std::ranges::any_of(marks, [span](Span mark) { return mark.overlaps(span); });
}

} // namespace

bool Brief::repeats(std::string_view operand) {
    if (!implicitOperands_) {
        implicitOperands_.emplace();
        for (const Excerpt::Line& line : diff_.sides[After].lines) {
            const std::string_view text = line.text;
            for (std::size_t at = text.find(" implicit"); at != std::string_view::npos;
                 at = text.find(" implicit", at + 1))
                if (const std::size_t name = text.find('$', at); name != std::string_view::npos)
                    ++(*implicitOperands_)[text.substr(name, text.find_first_of(" ,(", name) - name)];
        }
    }
    const auto found = implicitOperands_->find(operand);
    return found != implicitOperands_->end() && found->second >= kMinRepeats;
}

/// Those in which no word has changed.
Edits Brief::phrasesOf(int row, Side side) {
    Edits phrases = diff_.sides[side].dialect->minorPhrasesIn(
        diff_.textAt(row, side), [this](std::string_view operand) { return repeats(operand); });
    std::erase_if(phrases,
                  [&](const Edit& phrase) { return touches(phrase.span, diff_.rows[row].marks[side]); });
    return phrases;
}

Edits Brief::editsOf(int row, Side side) {
    const Diff::Row& own = diff_.rows[row];
    if (own.changed && !own.isMove() && !own.hasMarks())
        return {};
    const std::string_view line = diff_.textAt(row, side);
    Edits edits = phrasesOf(row, side);
    // Where the other line shows a phrase, as `nnan ninf nsz`, this one must show its `nnan ninf` too.
    if (const int partner = own.isMove() ? own.otherEnd : row;
        own.hasMarks() || diff_.rows[partner].hasMarks()) {
        const Side other = side == Before ? After : Before;
        std::unordered_multiset<std::string_view> hiddenThere;
        for (const Edit& phrase : phrasesOf(partner, other))
            hiddenThere.insert(textOf(phrase, diff_.textAt(partner, other)));
        std::erase_if(edits,
                      [&](const Edit& phrase) { return hiddenThere.extract(textOf(phrase, line)).empty(); });
    }
    if (!edits.empty() && std::ranges::all_of(edits, &std::string::empty, &Edit::text)) {
        const auto end = static_cast<std::uint32_t>(line.size());
        edits.push_back({.span = {.begin = end, .end = end}, .text = ' ' + std::string(kEllipsis)});
    }
    return edits;
}

Edits demanglingOf(std::string_view line, const Dialect& dialect, std::span<const Span> changedWords,
                   const ShortNames& names) {
    Edits edits;
    if (!dialect.traits().spelling.hasSigils || !contains(line, "_Z"))
        return edits;
    const auto replace = [&](Span span, bool mayNeedQuotes) {
        const std::string_view symbol = line.substr(span.begin, span.end - span.begin);
        if (!symbol.starts_with("_Z") || touches(span, changedWords))
            return;
        const std::string name = names(toQString(symbol)).toStdString();
        const bool needsQuotes = mayNeedQuotes && name.find_first_of(" <(:{") != std::string::npos;
        if (name != symbol)
            edits.push_back({.span = span, .text = needsQuotes ? '"' + name + '"' : name});
    };
    // The first and last lines of machine code name their function, without an `@`.
    if (const std::size_t at = line.find("code for function _Z");
        line.starts_with('#') && at != std::string_view::npos) {
        const std::size_t begin = line.find("_Z", at);
        const std::size_t end = std::min(line.find(':', begin), line.size() - (line.ends_with('.') ? 1 : 0));
        replace({.begin = static_cast<std::uint32_t>(begin), .end = static_cast<std::uint32_t>(end)}, false);
    }
    for (const Token& token : dialect.tokensOf(line))
        if (token.kind == TokenKind::Global)
            replace({.begin = token.begin + 1, .end = token.end()}, true);
    return edits;
}

} // namespace irscope
