#include "core/repro/ModuleText.h"

#include "core/ir/Tokenizer.h"
#include "core/support/Text.h"

#include <map>

namespace irscope::repro {
namespace {

constexpr std::string_view kAttributes = "; Function Attrs: ";

std::string_view withoutComment(std::string_view line, Dialect dialect) {
    const std::vector<Token> tokens = tokensOf(line, dialect);
    if (line.starts_with(kAttributes) || tokens.empty() || tokens.back().kind != TokenKind::Comment)
        return trimmed(line);
    return trimmed(line.substr(0, tokens.back().begin));
}

QString canonicalize(const Entity& entity) {
    std::map<std::string, std::size_t> numbers;
    std::vector<Token> tokens;
    std::string text;
    for (const QString& each : entity.lines) {
        const std::string line = each.toStdString();
        tokenize(line, entity.isMachineCode ? Dialect::Mir : Dialect::Ir, tokens);
        for (const Token& token : tokens) {
            const std::string_view word = token.in(line);
            const bool isValue = !entity.function.isEmpty() &&
                                 (token.kind == TokenKind::Local || token.kind == TokenKind::Label);
            const bool isNumbered = (token.kind == TokenKind::Metadata || token.kind == TokenKind::Group) &&
                                    word.size() > 1 && std::isdigit(static_cast<unsigned char>(word[1])) != 0;
            if (isValue)
                text += '%' + std::to_string(
                                  numbers
                                      .try_emplace(std::string(word.substr(word.starts_with('%') ? 1 : 0)),
                                                   numbers.size())
                                      .first->second);
            else
                text += isNumbered ? word.substr(0, 1) : word;
            text += ' ';
        }
        text += '\n';
    }
    return toQString(text);
}

QString nameIn(std::string_view definition) {
    const std::vector<Token> tokens = tokensOf(definition, Dialect::Ir);
    const auto name = std::ranges::find(tokens, TokenKind::Global, &Token::kind);
    return name == tokens.end() ? QString() : toQString(name->in(definition).substr(1)).remove(u'"');
}

std::vector<Entity> entitiesOfIr(std::string_view module) {
    std::vector<Entity> entities;
    bool isOpen = false;
    for (const std::string_view whole : splitLines(module)) {
        const std::string_view line = withoutComment(whole, Dialect::Ir);
        if (line.empty() || line.starts_with("source_filename"))
            continue;
        if (!isOpen)
            entities.emplace_back();
        Entity& entity = entities.back();
        entity.lines << toQString(line);
        if (line.starts_with("define "))
            entity.function = nameIn(line);
        isOpen = line.starts_with(kAttributes) || (!entity.function.isEmpty() && whole != "}");
    }
    return entities;
}

std::vector<Entity> entitiesOfMir(std::string_view module) {
    std::vector<Entity> entities;
    bool inBody = false;
    for (const std::string_view line : splitLines(module)) {
        if (line.starts_with("name:"))
            entities.push_back(
                {.function = toQString(trimmed(line.substr(5))).remove(u'\''), .isMachineCode = true});
        if (!line.empty() && !line.starts_with(' '))
            inBody = line.starts_with("body:") && !entities.empty();
        else if (const std::string_view code = withoutComment(line, Dialect::Mir); inBody && !code.empty())
            entities.back().lines << toQString(code);
    }
    return entities;
}

} // namespace

bool isMir(std::string_view module) {
    return module.starts_with("--- |");
}

std::vector<Entity> entitiesOf(std::string_view module) {
    std::vector<Entity> entities = isMir(module) ? entitiesOfMir(module) : entitiesOfIr(module);
    for (Entity& entity : entities)
        entity.canonical = canonicalize(entity);
    return entities;
}

const Entity* findFunction(const std::vector<Entity>& entities, const QString& name) {
    const auto found = std::ranges::find(entities, name, &Entity::function);
    return found != entities.end() ? &*found : nullptr;
}

int countLines(std::string_view module) {
    return static_cast<int>(std::ranges::count_if(splitLines(module), [](std::string_view line) {
        return !trimmed(line).empty() && !trimmed(line).starts_with(';');
    }));
}

} // namespace irscope::repro
