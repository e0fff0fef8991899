#include "core/ir/Tokenizer.h"

#include <algorithm>

namespace irscope {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Bytes beyond ASCII count as letters, so that no character is cut in two.
bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool isNameCharacter(char c) {
    return isLetter(c) || isDigit(c) || c == '.' || c == '-' || c == '$' || c == '\\';
}

class Scanner {
public:
    Scanner(std::string_view line, Spelling spelling) : line_(line), spelling_(spelling) {}

    bool skipSpaces() {
        skipWhile([](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
        return at_ < line_.size();
    }

    Token next() {
        const std::size_t begin = at_;
        TokenKind kind = scan();
        if (begin == 0 && spelling_.hasColonLabels && peek() == ':' && kind <= TokenKind::String)
            kind = TokenKind::Label;
        return {.begin = static_cast<std::uint32_t>(begin),
                .length = static_cast<std::uint32_t>(at_ - begin),
                .kind = kind};
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < line_.size() ? line_[at_ + ahead] : '\0'; }

    void skipWhile(auto belongs) {
        while (at_ < line_.size() && belongs(line_[at_]))
            ++at_;
    }

    void skipString() { at_ = std::min(line_.find('"', at_ + 1), line_.size() - 1) + 1; }

    TokenKind scan() {
        const char first = peek();
        if (first == '"') {
            skipString();
            return TokenKind::String;
        }
        if (isDigit(first) || (first == '-' && isDigit(peek(1))))
            return scanNumber();
        if (spelling_.isMachineCode && at_ == 0 && line_.starts_with("bb.") && isDigit(peek(3))) {
            at_ = 3;
            skipWhile(isDigit);
            return TokenKind::Label;
        }
        if (isLetter(first) && scanNumberedName())
            return TokenKind::Local;
        if (isLetter(first) || (first == '.' && isNameCharacter(peek(1)) && peek(1) != '.')) {
            skipWhile(isNameCharacter);
            return TokenKind::Word;
        }
        if (spelling_.hasSigils)
            return scanSigil();
        ++at_;
        return TokenKind::Punctuation;
    }

    bool scanNumberedName() {
        for (const std::string_view name : spelling_.numberedNames) {
            std::size_t length = name.size();
            if (!line_.substr(at_).starts_with(name) || !isDigit(peek(length)))
                continue;
            while (isDigit(peek(length)))
                ++length;
            if (!isLetter(peek(length))) {
                at_ += length;
                return true;
            }
        }
        return false;
    }

    TokenKind scanNumber() {
        ++at_;
        skipWhile([this](char c) {
            return isDigit(c) || isLetter(c) || c == '.' || ((c == '+' || c == '-') && line_[at_ - 1] == 'e');
        });
        return TokenKind::Number;
    }

    TokenKind scanSigil() {
        const char sigil = line_[at_++];
        switch (sigil) {
        case ';': at_ = line_.size(); return TokenKind::Comment;
        case '%': return scanName(TokenKind::Local);
        case '@': return scanName(TokenKind::Global);
        case '$': return scanName(spelling_.isMachineCode ? TokenKind::Register : TokenKind::Global);
        case '!': return peek() == '"' ? TokenKind::Punctuation : scanName(TokenKind::Metadata);
        case '#':
            if (spelling_.isMachineCode && at_ == 1) {
                at_ = line_.size();
                return TokenKind::Comment;
            }
            return scanName(!spelling_.isMachineCode && isDigit(peek()) ? TokenKind::Group : TokenKind::Word);
        default: return TokenKind::Punctuation;
        }
    }

    TokenKind scanName(TokenKind kind) {
        if (!isNameCharacter(peek()) && peek() != '"')
            return TokenKind::Punctuation;
        if (peek() == '"')
            skipString();
        else if (isDigit(peek())) // in machine code a subregister may follow, as in %5.sub0
            skipWhile(isDigit);
        else
            skipWhile(isNameCharacter);
        return kind;
    }

    std::string_view line_;
    Spelling spelling_;
    std::size_t at_ = 0;
};

} // namespace

void tokenize(std::string_view line, Spelling spelling, Tokens& tokens) {
    tokens.clear();
    for (Scanner scanner(line, spelling); scanner.skipSpaces();)
        tokens.push_back(scanner.next());
}

} // namespace irscope
