// Cuts a line of code into tokens. It accepts any bytes, and needs no other line.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace irscope {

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

using Tokens = std::vector<Token>;

/// How a dialect writes its tokens. With nothing set there are only words, numbers, strings and punctuation.
struct Spelling {
    bool hasSigils = false;      ///< `%`, `@`, `$` and `!` start names, and `;` starts a comment
    bool hasColonLabels = false; ///< a word and a colon at the start of a line are a label
    bool isMachineCode = false;  ///< `$` starts a register, `bb.N` is a label, and a leading `#` a comment
    /// With a number after it, each of these is a local name, as `ssa_` in `ssa_12`.
    std::span<const std::string_view> numberedNames;
};

/// Replaces `tokens`, whose room serves line after line. Spaces make no token.
void tokenize(std::string_view line, Spelling spelling, Tokens& tokens);

} // namespace irscope
