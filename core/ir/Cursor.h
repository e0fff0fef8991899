// A place among the tokens of one line, from which its neighbours can be read.
#pragma once

#include "core/ir/Tokenizer.h"

#include <algorithm>

namespace irscope {

struct Cursor {
    std::string_view line;
    Tokens tokens;
    std::size_t at = 0;

    bool isAtEnd() const { return at >= tokens.size(); }
    const Token& token(int offset = 0) const { return tokens[at + offset]; }

    /// Beyond either end of the line there is empty punctuation.
    std::string_view word(int offset = 0) const {
        return at + offset < tokens.size() ? token(offset).in(line) : "";
    }
    TokenKind kind(int offset = 0) const {
        return at + offset < tokens.size() ? token(offset).kind : TokenKind::Punctuation;
    }
};

inline bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// One of these letters, and then a digit: i32, or r12 and v3.
inline bool isNumbered(std::string_view word, std::string_view letters) {
    return word.size() > 1 && letters.find(word[0]) != std::string_view::npos && word[1] >= '0' &&
           word[1] <= '9';
}

} // namespace irscope
