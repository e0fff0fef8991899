#include "core/diff/Document.h"

#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace irscope {
namespace {

using Term = Document::Term;

constexpr Hash kArgumentShape = 1;
constexpr int kMaxNodeDepth = 500;

bool isNumber(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Lists of predecessors only repeat the branches, in an order that depends on the compiler's memory.
bool isDerivedComment(std::string_view comment) {
    return comment.starts_with("; preds =") || comment.starts_with("; predecessors:") ||
           comment.starts_with("; No predecessors") || comment.starts_with("; %bb.");
}

/// Unnamed struct types are numbered like values, but stand where no value can.
bool standsForType(std::string_view line, std::span<const Token> tokens, std::size_t index) {
    constexpr std::array kBefore{"alloca", "load", "getelementptr", "inbounds", "nuw",
                                 "nusw",   "x",    "phi",           "call"};
    constexpr std::array kAfter{"*", "addrspace", "undef", "poison", "zeroinitializer"};
    const auto isAt = [&](std::size_t at, const auto& words) {
        return at < tokens.size() && std::ranges::find(words, tokens[at].in(line)) != words.end();
    };
    const bool beforeValue = index + 1 < tokens.size() && (tokens[index + 1].kind == TokenKind::Local ||
                                                           tokens[index + 1].kind == TokenKind::Global);
    return beforeValue || isAt(index - 1, kBefore) || isAt(index + 1, kAfter) ||
           (index == 0 && line.starts_with('%') && contains(line, "= type "));
}

/// Tokenizes, and finds the symbols among values, blocks and globals.
class Reader {
public:
    Reader(Document& document, bool raw) : document_(document), raw_(raw) {}

    void read(std::string_view line) {
        document_.excerpt.dialect->tokenize(line, tokens_);
        if (document_.excerpt.dialect->startsFunction(line))
            locals_.clear();
        Document::Line& entry = document_.lines.emplace_back();
        entry.firstTerm = static_cast<std::uint32_t>(document_.terms.size());
        for (std::size_t index = 0; index < tokens_.size(); ++index)
            if (raw_ || tokens_[index].kind != TokenKind::Comment ||
                !isDerivedComment(tokens_[index].in(line)))
                readToken(line, index);
        entry.termCount = static_cast<std::uint32_t>(document_.terms.size()) - entry.firstTerm;
    }

private:
    using Names = std::unordered_map<std::string_view, int>;

    void readToken(std::string_view line, std::size_t index) {
        const Token& token = tokens_[index];
        Term& term = document_.terms.emplace_back(Term{.token = token});
        term.symbol = raw_ ? kNone : symbolAt(line, index);
        term.hash = term.symbol == kNone ? hashOfText(token.in(line)) : static_cast<Hash>(token.kind);
        if (term.symbol == kNone)
            return;

        Document::Symbol& symbol = document_.symbols[term.symbol];
        const bool isHeader = line.starts_with("define ") || line.starts_with("declare ");
        const Dialect& dialect = *document_.excerpt.dialect;
        const bool isAssigned = (index == 0 && tokens_.size() > 1 && tokens_[1].in(line) == "=") ||
                                (dialect.traits().renamesAllValues && symbol.definition == kNone &&
                                 (token.in(line).data() == dialect.resultIn(line).data() ||
                                  token.in(line).data() == dialect.labelIn(line).data()));
        if (isHeader && token.kind == TokenKind::Local) {
            symbol.shape = kArgumentShape;
        } else if (isAssigned || token.kind == TokenKind::Label || (isHeader && symbol.definition == kNone)) {
            symbol.definition = document_.lineCount() - 1;
            document_.lines.back().defines = term.symbol;
        }
    }

    int symbolAt(std::string_view line, std::size_t index) {
        const Token& token = tokens_[index];
        if (document_.excerpt.dialect->traits().renamesAllValues)
            return renamedSymbolAt(line, index);
        if (token.kind != TokenKind::Label && token.kind != TokenKind::Local &&
            token.kind != TokenKind::Global)
            return kNone;
        const std::string_view name = token.in(line).substr(token.kind == TokenKind::Label ? 0 : 1);
        // No pass renumbers virtual registers, so in machine code only blocks are symbols.
        if (document_.excerpt.dialect->traits().hasRegisters && token.kind != TokenKind::Global)
            return name.starts_with("bb.") ? intern(locals_, name) : kNone;
        if (!isNumber(name))
            return kNone;
        if (token.kind == TokenKind::Global)
            return intern(globals_, name);
        const bool isType = token.kind == TokenKind::Local && standsForType(line, tokens_, index) &&
                            document_.excerpt.dialect->traits().numbersTypes;
        return isType ? kNone : intern(locals_, name);
    }

    /// Where names are reused, each definition starts a symbol anew.
    int renamedSymbolAt(std::string_view line, std::size_t index) {
        const bool isBlock = index > 0 && tokens_[index - 1].in(line) == "^";
        if (tokens_[index].kind != TokenKind::Local && !isBlock)
            return kNone;
        if (document_.excerpt.dialect->traits().reusesNames && index + 1 < tokens_.size() &&
            tokens_[index + 1].in(line) == "=")
            locals_.erase(tokens_[index].in(line));
        return intern(locals_, tokens_[index].in(line));
    }

    int intern(Names& names, std::string_view name) {
        const auto [entry, isNew] = names.try_emplace(name, static_cast<int>(document_.symbols.size()));
        if (isNew)
            document_.symbols.emplace_back();
        return entry->second;
    }

    Document& document_;
    bool raw_;
    std::vector<Token> tokens_;
    Names locals_;
    Names globals_;
};

/// Makes each `!N` and `#N` hash to its definition, where the excerpt has that.
class NodeResolver {
public:
    explicit NodeResolver(Document& document) : document_(document) {
        for (int line = 0; line < document.lineCount(); ++line) {
            const std::span<const Term> terms = document.termsOf(line);
            const std::size_t name = !terms.empty() && textOf(line, terms[0]) == "attributes" ? 1 : 0;
            if (terms.size() > name + 2 && isReference(line, terms[name]) &&
                textOf(line, terms[name + 1]) == "=")
                nodes_[textOf(line, terms[name])] = {.line = line, .body = terms.subspan(name + 2)};
        }
    }

    void resolve() {
        // The hashes are written only afterwards, since the nodes' own hashes are made from the original
        // ones.
        std::vector<std::pair<const Term*, Hash>> resolved;
        for (int line = 0; line < document_.lineCount(); ++line)
            for (const Term& term : document_.termsOf(line))
                if (isReference(line, term))
                    resolved.emplace_back(&term,
                                          resolve(line, document_.terms[&term - document_.terms.data()]));
        for (const auto& [term, hash] : resolved)
            document_.terms[term - document_.terms.data()].hash = hash;
    }

private:
    struct Node {
        int line = kNone;
        std::span<const Term> body;
        bool visited = false;
        bool hasIdentity = true; ///< it is distinct or undefined, or leads to such a node
        Hash content = 0;
        int symbol = kNone;
    };

    std::string_view textOf(int line, const Term& term) const {
        return term.token.in(document_.excerpt.lines[line].text);
    }

    bool isReference(int line, const Term& term) const {
        return term.token.kind == TokenKind::Group ||
               (term.token.kind == TokenKind::Metadata && isNumber(textOf(line, term).substr(1)));
    }

    bool isDistinct(const Node& node) const {
        return node.line != kNone && textOf(node.line, node.body[0]) == "distinct";
    }

    /// A distinct node shows its users only its kind. That ends cycles, and keeps its changes its own.
    Hash seenFromNode(Node& node, int depth) {
        if (!isDistinct(node))
            return contentOf(node, depth);
        return node.body.size() > 1 ? node.body[1].hash : 0;
    }

    Hash contentOf(Node& node, int depth) {
        if (node.line == kNone || depth > kMaxNodeDepth || std::exchange(node.visited, true))
            return node.content;
        Hash content = 0;
        bool hasIdentity = isDistinct(node);
        for (const Term& term : node.body) {
            Node* child = isReference(node.line, term) ? &nodes_[textOf(node.line, term)] : nullptr;
            content = combine(content, child != nullptr ? seenFromNode(*child, depth + 1) : term.hash);
            hasIdentity |= child != nullptr ? child->hasIdentity : term.symbol != kNone;
        }
        node.hasIdentity = hasIdentity;
        return node.content = content;
    }

    Hash resolve(int line, Term& term) {
        Node& node = nodes_[textOf(line, term)];
        const bool inNode = document_.excerpt.lines[line].text.starts_with('!');
        if (node.line == kNone && !inNode)
            return term.hash; // nothing is known of it but its number

        const Hash content = contentOf(node, 0);
        if (!node.hasIdentity)
            return content;
        if (node.symbol == kNone) {
            node.symbol = static_cast<int>(document_.symbols.size());
            document_.symbols.push_back({.definition = node.line});
        }
        term.symbol = node.symbol;
        if (node.line == line)
            document_.lines[line].defines = node.symbol;
        return inNode ? seenFromNode(node, 0) : content;
    }

    Document& document_;
    std::unordered_map<std::string_view, Node> nodes_;
};

} // namespace

Document::Document(const Excerpt& excerpt, bool raw) : excerpt(excerpt) {
    Reader reader(*this, raw);
    for (const Excerpt::Line& line : excerpt.lines)
        reader.read(line.text);
    if (!raw)
        NodeResolver(*this).resolve();

    for (int line = 0; line < lineCount(); ++line) {
        if (raw)
            lines[line].shape = hashOfText(excerpt.lines[line].text); // spaces count too
        for (const Term& term : termsOf(line))
            lines[line].shape = combine(lines[line].shape, term.hash);
    }
    for (Symbol& symbol : symbols)
        if (symbol.definition != kNone)
            symbol.shape = lines[symbol.definition].shape;
}

} // namespace irscope
