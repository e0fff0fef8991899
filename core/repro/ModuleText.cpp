#include "core/repro/ModuleText.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <map>

namespace irscope::repro {
namespace {

QString canonicalize(const Entity& entity, const Dialect& dialect) {
    std::map<std::string, std::size_t> numbers;
    std::vector<Token> tokens;
    std::string text;
    for (const QString& each : entity.lines) {
        const std::string line = each.toStdString();
        dialect.tokenize(line, tokens);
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

} // namespace

bool isMir(std::string_view module) {
    return &dialectOfModule(module) == &mir();
}

std::vector<Entity> entitiesOf(std::string_view module) {
    const Dialect& dialect = dialectOfModule(module);
    std::vector<Entity> entities;
    for (const Definition& definition : dialect.definitionsIn(module)) {
        Entity& entity =
            entities.emplace_back(Entity{.function = definition.function, .isMachineCode = isMir(module)});
        std::ranges::transform(definition.lines, std::back_inserter(entity.lines), toQString);
        entity.canonical = canonicalize(entity, dialect);
    }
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
