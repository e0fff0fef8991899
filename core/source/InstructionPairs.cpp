#include "core/source/InstructionPairs.h"

#include "core/support/Text.h"

#include <unordered_map>

namespace irscope {
namespace {

struct Keys {
    std::vector<int> lines;
    std::vector<Hash> exact; ///< each value is named by the order in which it first appears
    std::vector<Hash> loose; ///< values without a name are all alike
};

Keys keysOf(Excerpt code) {
    hideDebugInfo(code);
    hideAttachments(code);
    Keys keys;
    std::unordered_map<std::string_view, std::size_t> ordinals;
    std::vector<Token> tokens;
    for (const Excerpt::Line& line : code.lines) {
        if (line.id == 0 || !isRealInstruction(line.text))
            continue;
        std::string exact;
        std::string loose;
        code.dialect->tokenize(line.text, tokens);
        for (const Token& token : tokens) {
            const std::string_view word = token.in(line.text);
            const bool isValue = token.kind == TokenKind::Local;
            const bool isReference = token.kind == TokenKind::Group || token.kind == TokenKind::Metadata;
            // The brace that opens a bundle is lost in the comment that spells out a location.
            if (token.kind == TokenKind::Comment || word == "{" || (isReference && isNumberedName(word)))
                continue;
            exact
                .append(isValue
                            ? '%' + std::to_string(ordinals.try_emplace(word, ordinals.size()).first->second)
                            : std::string(word))
                .push_back(' ');
            loose.append(isValue && isNumberedName(word) ? "%" : word).push_back(' ');
        }
        keys.lines.push_back(line.origin);
        keys.exact.push_back(hashOfText(exact));
        keys.loose.push_back(hashOfText(loose));
    }
    return keys;
}

} // namespace

bool isRealInstruction(std::string_view line) {
    return line.starts_with(' ') && !isDebugStatement(line) && !contains(line, "CFI_INSTRUCTION") &&
           !contains(line, "GenISA.CatchAllDebugLine");
}

InstructionPairs pairInstructions(Excerpt plain, Excerpt located) {
    const Keys first = keysOf(std::move(plain));
    const Keys second = keysOf(std::move(located));
    InstructionPairs pairs{.identical = first.exact == second.exact};
    if (pairs.identical)
        for (std::size_t index = 0; index < first.lines.size(); ++index)
            pairs.lines.push_back({.before = first.lines[index], .after = second.lines[index]});
    else
        for (const Match& match : matchInOrder(first.loose, second.loose))
            pairs.lines.push_back({.before = first.lines[match.before], .after = second.lines[match.after]});
    return pairs;
}

} // namespace irscope
