#include "core/ir/Dialect.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

Style styleOfKind(TokenKind kind) {
    switch (kind) {
    case TokenKind::Number: return Style::Number;
    case TokenKind::String: return Style::String;
    case TokenKind::Local: return Style::Value;
    case TokenKind::Register:
    case TokenKind::Global: return Style::Global;
    case TokenKind::Metadata:
    case TokenKind::Group: return Style::Metadata;
    case TokenKind::Label: return Style::Label;
    case TokenKind::Comment: return Style::Comment;
    default: return Style::Keyword;
    }
}

} // namespace

Dialect::Dialect(QString id, QString title) : Dialect(std::move(id), std::move(title), {}) {}

Dialect::Dialect(QString id, QString title, Traits traits)
    : id_(std::move(id)), title_(std::move(title)), traits_(traits) {}

Tokens Dialect::tokensOf(std::string_view line) const {
    Tokens tokens;
    tokenize(line, tokens);
    return tokens;
}

std::string Dialect::stylesOf(std::string_view line) const {
    std::string styles(line.size(), static_cast<char>(Style::Comment));
    if (!traits_.comment.empty())
        line = line.substr(0, std::min(line.find(traits_.comment),
                                       traits_.comment == "//" ? line.find("/*") : std::string_view::npos));
    for (Styling at{{.line = line, .tokens = tokensOf(line)}}; !at.isAtEnd(); ++at.at) {
        at.depth += at.word() == "(" ? 1 : at.word() == ")" ? -1 : 0;
        const Style style = at.kind() == TokenKind::Word ? styleOfWord(at) : styleOfKind(at.kind());
        styles.replace(at.token().begin, at.token().length, at.token().length, static_cast<char>(style));
    }
    return styles;
}

Style Dialect::styleOfWord(Styling& at) const {
    return at.opcodeOrKeyword();
}

bool Dialect::startsFunction(std::string_view line) const {
    return !line.starts_with(' ') && line.ends_with('{');
}

/// A compiler's message has more words after its colon, and a label at most a comment.
std::string_view Dialect::labelIn(std::string_view line) const {
    const std::size_t colon = line.starts_with('"') ? line.find("\":") + 1 : line.find_first_of(": ");
    if (colon == 0 || colon >= line.size() || line[colon] != ':')
        return {};
    const std::string_view rest = trimmed(line.substr(colon + 1));
    return rest.empty() || rest.starts_with(';') ? line.substr(0, colon) : std::string_view();
}

bool Dialect::isInstruction(std::string_view line) const {
    const std::string_view content = trimmed(line);
    return line.starts_with("  ") && !content.empty() && !content.starts_with(';') && content != "}";
}

std::vector<std::string_view> Dialect::targetsIn(std::string_view line) const {
    std::vector<std::string_view> names;
    if (isInstruction(line))
        for (const Token& token : tokensOf(line))
            if (token.kind == TokenKind::Word || token.kind == TokenKind::Local)
                names.push_back(token.in(line).substr(token.kind == TokenKind::Local ? 1 : 0));
    return names;
}

std::string_view Dialect::resultIn(std::string_view line) const {
    const std::size_t start = line.find('%');
    const std::size_t end = line.find(" = ");
    return start < end && end != std::string_view::npos ? line.substr(start, end - start)
                                                        : std::string_view();
}

std::string_view Dialect::opcodeIn(std::string_view line, const Tokens& tokens) const {
    const std::size_t start = contains(line, " = ") ? line.find(" = ") : 0;
    const auto opcode = std::ranges::find_if(
        tokens, [&](const Token& token) { return token.begin >= start && token.kind == TokenKind::Word; });
    return opcode != tokens.end() ? opcode->in(line) : std::string_view();
}

std::string_view Dialect::takeLocation(std::string_view line, Tokens& tokens) const {
    if (!tokens.empty() && tokens.back().kind == TokenKind::Comment)
        tokens.pop_back();
    const std::string_view key = traits_.spelling.isMachineCode ? "debug-location" : "!dbg";
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
        if (tokens[index].in(line) != key)
            continue;
        const std::string_view location = tokens[index + 1].in(line);
        const auto at = tokens.begin() + static_cast<std::ptrdiff_t>(index);
        tokens.erase(tokens[index - 1].in(line) == "," ? at - 1 : at, at + 2);
        return location;
    }
    return {};
}

std::string_view Dialect::codeIn(std::string_view line) const {
    const Tokens tokens = tokensOf(line);
    const bool hasComment = !tokens.empty() && tokens.back().kind == TokenKind::Comment;
    return trimmed(hasComment ? line.substr(0, tokens.back().begin) : line);
}

QString unescapedName(std::string_view name) {
    name.remove_prefix(1);
    if (name.size() < 2 || !name.starts_with('"'))
        return toQString(name);
    const QByteArray escaped(name.data() + 1, std::ssize(name) - 2);
    return toQString(
        QByteArray::fromPercentEncoding(QByteArray(escaped).replace("\\\\", "\\5C"), '\\').toStdString());
}

} // namespace irscope
