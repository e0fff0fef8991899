// Cuts a line of LLVM IR or machine code into tokens. It accepts any bytes, and needs no other line.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace irscope {

enum class Dialect : std::uint8_t {
    Ir,
    Mir,
    Plain, ///< anything else: words and punctuation
};

enum class TokenKind : std::uint8_t {
    Word,
    Number,
    String,
    Local,    ///< %x, %5, %bb.3
    Global,   ///< @x
    Metadata, ///< !5, !dbg, !DILocation
    Group,    ///< #5
    Label,    ///< what a block's first line starts with, without the colon
    Register, ///< $vgpr0
    Comment,
    Punctuation,
};

struct Token {
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    TokenKind kind = TokenKind::Word;

    std::uint32_t end() const { return begin + length; }
    std::string_view in(std::string_view line) const { return line.substr(begin, length); }
};

/// Spaces make no token.
std::vector<Token> tokensOf(std::string_view line, Dialect dialect);

/// The same into `tokens`, whose room serves line after line.
void tokenize(std::string_view line, Dialect dialect, std::vector<Token>& tokens);

} // namespace irscope
