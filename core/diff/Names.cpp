#include "core/diff/Names.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

std::string nameOf(const Token& token, std::string_view line) {
    using enum TokenKind;
    if (token.kind == Label)
        return '%' + std::string(token.in(line));
    const bool isName = token.kind == Local || token.kind == Global || token.kind == Metadata ||
                        token.kind == Group || token.kind == Register;
    return isName ? std::string(token.in(line)) : std::string();
}

/// A cursor just after a name still counts as on it.
std::size_t indexAt(const std::vector<Token>& tokens, std::size_t column) {
    return std::ranges::lower_bound(tokens, column, {},
                                    [](const Token& token) {
                                        return token.end() - (token.kind == TokenKind::Punctuation ? 1 : 0);
                                    }) -
           tokens.begin();
}

bool defines(std::string_view name, std::string_view line, const Dialect& dialect) {
    const bool isHeader = line.starts_with("define ") || line.starts_with("declare ");
    const std::vector<Token> tokens = dialect.tokensOf(line);
    const auto assignment =
        std::ranges::find(tokens, "=", [&](const Token& token) { return token.in(line); });
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        const bool isOfHeader =
            isHeader && (token->kind == TokenKind::Local || token->kind == TokenKind::Global);
        const bool isAssigned = !isHeader && assignment != tokens.end() && token < assignment;
        if ((isOfHeader || isAssigned || token->kind == TokenKind::Label) && nameOf(*token, line) == name)
            return true;
    }
    return false;
}

} // namespace

std::string nameAt(std::string_view line, const Dialect& dialect, std::size_t column) {
    const std::vector<Token> tokens = dialect.tokensOf(line);
    const std::size_t index = indexAt(tokens, column);
    return index < tokens.size() && tokens[index].begin <= column ? nameOf(tokens[index], line)
                                                                  : std::string();
}

std::vector<Span> occurrencesOf(std::string_view name, std::string_view line, const Dialect& dialect) {
    std::vector<Span> spans;
    if (name.size() > 1 && contains(line, name.substr(1)))
        for (const Token& token : dialect.tokensOf(line))
            if (nameOf(token, line) == name)
                spans.push_back({.begin = token.begin, .end = token.end()});
    return spans;
}

int definitionOf(std::string_view name, const Excerpt& excerpt) {
    for (int line = 0; name.size() > 1 && line < std::ssize(excerpt.lines); ++line)
        if (contains(excerpt.lines[line].text, name.substr(1)) &&
            defines(name, excerpt.lines[line].text, *excerpt.dialect))
            return line;
    return kNone;
}

std::string counterpartOf(const Diff& diff, int row, Side side, std::size_t column) {
    const Dialect& dialect = *diff.sides[side].dialect;
    const std::string name = nameAt(diff.textAt(row, side), dialect, column);
    if (name.empty())
        return {};
    const Side other = side == Before ? After : Before;
    for (int candidate = 0; candidate < std::ssize(diff.rows); ++candidate) {
        if (diff.rows[candidate].changed)
            continue;
        const std::vector<Span> uses = occurrencesOf(name, diff.textAt(candidate, side), dialect);
        if (uses.empty())
            continue;
        const std::size_t index =
            indexAt(dialect.tokensOf(diff.textAt(candidate, side)), uses.front().begin + 1);
        const std::vector<Token> tokens = dialect.tokensOf(diff.textAt(candidate, other));
        if (index < tokens.size())
            return nameOf(tokens[index], diff.textAt(candidate, other));
    }
    // No unchanged line has it, so only a name that is no mere number can be trusted.
    return name[1] >= '0' && name[1] <= '9' && !dialect.traits().hasRegisters ? std::string() : name;
}

} // namespace irscope
