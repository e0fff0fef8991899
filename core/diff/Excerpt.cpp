#include "core/diff/Excerpt.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

bool hasDebugToken(std::string_view line, const std::vector<Token>& tokens) {
    return std::ranges::any_of(tokens, [&](const Token& token) {
        const std::string_view word = token.in(line);
        return word.starts_with("#dbg_") || word.starts_with("DBG_") || word.starts_with("@llvm.dbg.");
    });
}

bool isNodeNumber(std::string_view word) {
    return word.size() > 1 && word[0] == '!' && word[1] >= '0' && word[1] <= '9';
}

/// Removes each "KEY !N", and the comma before it, for the keys that `unwanted` accepts.
void removeAttachments(std::string& line, const std::vector<Token>& tokens, auto unwanted) {
    for (std::size_t index = tokens.size(); index-- > 2;) {
        const Token& key = tokens[index - 1];
        if (!isNodeNumber(tokens[index].in(line)) || !unwanted(key.in(line)))
            continue;
        const std::size_t first = index > 2 && tokens[index - 2].in(line) == "," ? index - 2 : index - 1;
        line.erase(tokens[first - 1].end(), tokens[index].end() - tokens[first - 1].end());
        index = first;
    }
}

} // namespace

Excerpt Excerpt::of(std::string_view text, const Dialect& dialect, const std::vector<std::uint32_t>& ids) {
    Excerpt excerpt{.dialect = &dialect};
    for (const std::string_view line : splitLines(text)) {
        const std::size_t index = excerpt.lines.size();
        excerpt.lines.push_back({.text = std::string(line),
                                 .id = index < ids.size() ? ids[index] : 0,
                                 .origin = static_cast<int>(index)});
    }
    return excerpt;
}

std::string Excerpt::text() const {
    std::string joined;
    for (const Line& line : lines)
        joined.append(line.text).push_back('\n');
    return joined;
}

void hideDebugInfo(Excerpt& excerpt) {
    if (!excerpt.dialect->traits().spelling.hasSigils)
        return;
    std::vector<Token> tokens;
    std::vector<Excerpt::Line> kept;
    for (Excerpt::Line& line : excerpt.lines) {
        excerpt.dialect->tokenize(line.text, tokens);
        if (line.text.starts_with(' ') && hasDebugToken(line.text, tokens))
            continue;
        // Machine code spells the location out once more, in a comment.
        if (contains(line.text, "debug-location !") && tokens.size() > 1 &&
            tokens.back().kind == TokenKind::Comment) {
            tokens.pop_back();
            line.text.resize(tokens.back().end());
        }
        removeAttachments(line.text, tokens, [](std::string_view key) {
            return key == "!dbg" || key == "!DIAssignID" || key == "debug-location";
        });
        kept.push_back(std::move(line));
    }
    excerpt.lines = std::move(kept);
}

void hideAttachments(Excerpt& excerpt) {
    if (!excerpt.dialect->traits().spelling.hasSigils)
        return;
    std::vector<Token> tokens;
    for (Excerpt::Line& line : excerpt.lines) {
        excerpt.dialect->tokenize(line.text, tokens);
        removeAttachments(line.text, tokens, [](std::string_view key) {
            return key.size() > 1 && key.starts_with('!') && !isNodeNumber(key) && key != "!dbg";
        });
    }
}

} // namespace irscope
