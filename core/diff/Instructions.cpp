#include "core/diff/Instructions.h"

#include "core/support/Text.h"

#include <algorithm>

namespace irscope {
namespace {

bool isOpcode(std::string_view word, Dialect dialect) {
    if (dialect == Dialect::Mir)
        return word.front() >= 'A' && word.front() <= 'Z';
    return word != "tail" && word != "musttail" && word != "notail";
}

} // namespace

bool isLivenessFlag(std::string_view word) {
    return word == "killed" || word == "dead" || word == "renamable" || word == "undef";
}

std::string_view opcodeIn(std::string_view line, const std::vector<Token>& tokens, Dialect dialect) {
    const std::size_t start = contains(line, " = ") ? line.find(" = ") : 0;
    const auto opcode = std::ranges::find_if(tokens, [&](const Token& token) {
        return token.begin >= start && token.kind == TokenKind::Word && isOpcode(token.in(line), dialect);
    });
    if (opcode == tokens.end())
        return {};
    const auto callee = std::ranges::find(opcode, tokens.end(), TokenKind::Global, &Token::kind);
    return (opcode->in(line) == "call" && callee != tokens.end() ? callee : opcode)->in(line);
}

} // namespace irscope
