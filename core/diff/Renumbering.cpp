#include "core/diff/Renumbering.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

bool isNumbered(const Document::Term& term) {
    return term.symbol != kNone && term.token.kind != TokenKind::Metadata &&
           term.token.kind != TokenKind::Group;
}

/// The token without its sigil, if it has one.
Span spanOfName(const Token& token, std::string_view line) {
    return {.begin = token.begin + (line[token.begin] == '%' || line[token.begin] == '@' ? 1 : 0),
            .end = token.end()};
}

std::string_view textOf(Span span, std::string_view line) {
    return line.substr(span.begin, span.end - span.begin);
}

class Renumberer {
public:
    Renumberer(const Document& before, const Document& after, const Renaming& renaming)
        : before_(before), renaming_(renaming), namesAfter_(after.symbols.size()) {
        for (const Document* document : {&before, &after})
            for (int line = 0; line < document->lineCount(); ++line)
                for (const Document::Term& term : document->termsOf(line))
                    learn(term, document->excerpt.lines[line].text, document == &after);
        while (
            std::ranges::any_of(oldNames_, [&](std::string_view name) { return name.starts_with(prefix_); }))
            prefix_ += "old.";
    }

    Edits editsOf(int line) const {
        const std::string_view text = before_.excerpt.lines[line].text;
        Edits edits;
        const auto rename = [&](Span span, int symbol, TokenKind kind) {
            if (std::string name = newNameOf(symbol, textOf(span, text), kind); name != textOf(span, text))
                edits.push_back({.span = span, .text = std::move(name)});
        };
        const std::span<const Document::Term> terms = before_.termsOf(line);
        for (const Document::Term& term : terms)
            if (isNumbered(term))
                rename(spanOfName(term.token, text), term.symbol, term.token.kind);

        // A list of predecessors is a comment, and so it has no terms.
        const std::size_t comment = text.find(';', terms.empty() ? 0 : terms.back().token.end());
        for (Token token : comment == std::string_view::npos
                               ? std::vector<Token>()
                               : before_.excerpt.dialect->tokensOf(text.substr(comment + 1))) {
            token.begin += comment + 1;
            if (const auto block = blocks_.find(textOf(spanOfName(token, text), text));
                token.kind == TokenKind::Local && block != blocks_.end())
                rename(spanOfName(token, text), block->second, token.kind);
        }
        return edits;
    }

private:
    void learn(const Document::Term& term, std::string_view line, bool isAfter) {
        const TokenKind kind = term.token.kind;
        if (kind != TokenKind::Local && kind != TokenKind::Label && kind != TokenKind::Global)
            return;
        const std::string_view name = textOf(spanOfName(term.token, line), line);
        if (term.symbol == kNone) {
            if (name.starts_with(prefix_))
                oldNames_.push_back(name);
        } else if (!isAfter) {
            if (kind == TokenKind::Label)
                blocks_[name] = term.symbol;
        } else if (std::exchange(namesAfter_[term.symbol], name).empty()) {
            taken_[kind == TokenKind::Global ? 1 : 0].insert(name);
        }
    }

    std::string newNameOf(int symbol, std::string_view name, TokenKind kind) const {
        if (const int partner = renaming_.partnerOf(Before, symbol); partner != kNone)
            return std::string(namesAfter_[partner].empty() ? name : namesAfter_[partner]);
        return (taken_[kind == TokenKind::Global ? 1 : 0].contains(name) ? prefix_ : "") + std::string(name);
    }

    const Document& before_;
    const Renaming& renaming_;
    std::vector<std::string_view> namesAfter_;                  ///< by symbol
    std::array<std::unordered_set<std::string_view>, 2> taken_; ///< by locals, and by globals
    std::unordered_map<std::string_view, int> blocks_;          ///< the symbols of the blocks before
    std::vector<std::string_view> oldNames_;                    ///< the program's own that start like ours
    std::string prefix_ = "old.";
};

} // namespace

void renumberRemovedLines(std::vector<Diff::Row>& rows, const Document& before, const Document& after,
                          const Renaming& renaming) {
    const auto isRemoved = [](const Diff::Row& row) { return row.changed && row.line[Before] != kNone; };
    if (before.symbols.empty() || std::ranges::none_of(rows, isRemoved))
        return;
    const Renumberer renumberer(before, after, renaming);
    for (Diff::Row& row : rows)
        if (isRemoved(row))
            row.renumbering = renumberer.editsOf(row.line[Before]);
}

} // namespace irscope
