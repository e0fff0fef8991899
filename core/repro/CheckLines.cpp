#include "core/repro/CheckLines.h"

#include "core/ir/Dialects.h"
#include "core/repro/ModuleText.h"
#include "core/support/Text.h"

#include <QRegularExpression>
#include <QSet>

namespace irscope::repro {
namespace {

constexpr qsizetype kMaxOtherLines = 200;

QString literal(std::string_view text) {
    return toQString(text).replace("{{", "{{[{][{]}}").replace("[[", R"({{\[\[}})");
}

/// Turns the lines of one function, or of none, into patterns.
class Patterns {
public:
    Patterns(const QSet<QString>& types, bool isMachineCode) : types_(types), isMachineCode_(isMachineCode) {}

    QString of(const QString& text) {
        const std::string line = text.toStdString();
        const std::vector<Token> tokens = (isMachineCode_ ? mir() : llvmIr()).tokensOf(line);
        QString pattern;
        std::size_t copied = 0;
        for (const Token& token : tokens) {
            const QString wildcard = wildcardFor(token.kind, toQString(token.in(line)));
            if (wildcard.isEmpty())
                continue;
            pattern += literal(std::string_view(line).substr(copied, token.begin - copied)) + wildcard;
            copied = token.end();
        }
        // FileCheck would read a brace or a bracket next to its own as one of them.
        return pattern.append(literal(std::string_view(line).substr(copied))).replace("{{{", "{{[{]}}{{");
    }

private:
    QString wildcardFor(TokenKind kind, const QString& word) {
        const bool isNumbered = word.size() > 1 && word[1].isDigit();
        if ((kind == TokenKind::Metadata || kind == TokenKind::Group) && isNumbered)
            return word.first(1) + "{{[0-9]+}}";
        if (kind == TokenKind::Local && !types_.contains(word) && (isNumbered || !isMachineCode_))
            return u'%' + capture(word.sliced(1));
        return kind == TokenKind::Label && !isMachineCode_ ? capture(word) : QString();
    }

    QString capture(const QString& value) {
        if (const QString known = variables_.value(value); !known.isEmpty())
            return "[[" + known + "]]";
        static const QRegularExpression unfit("[^A-Z0-9]+");
        QString name = value.front().isLetter() ? value.toUpper().replace(unfit, "_") : QString();
        while (name.isEmpty() || taken_.contains(name))
            name = "V" + QString::number(++unnamed_);
        variables_[value] = name;
        taken_ << name;
        return "[[" + name +
               (isMachineCode_           ? ":[0-9]+]]"
                : value.startsWith(u'"') ? ":\".+\"]]"
                                         : ":[^ ,)]+]]");
    }

    const QSet<QString>& types_;
    bool isMachineCode_;
    QHash<QString, QString> variables_;
    QSet<QString> taken_;
    int unnamed_ = 0;
};

QStringList checkFunction(const Entity& function, const QSet<QString>& types) {
    QStringList checks;
    Patterns patterns(types, function.isMachineCode);
    if (function.isMachineCode)
        checks << "CHECK: name: {{'?}}" + literal(function.function.toStdString()) + "{{'?$}}";
    for (qsizetype index = 0; index < function.lines.size(); ++index) {
        const QString& line = function.lines[index];
        const QString& previous = function.lines.value(index - 1);
        // Other functions may have the same attributes, so those are told by the header that follows them.
        if (index == 0 && line.startsWith(u';') && function.lines.size() > 1) {
            const QString attributes = patterns.of(line);
            checks << "CHECK: " + attributes + "{{[[:space:]]}}" + patterns.of(function.lines[++index]) +
                          "{{$}}";
            continue;
        }
        // Blank lines, or comments, may come before these.
        const bool followsGap =
            index == 0 || line.endsWith(u':') ||
            (function.isMachineCode && (previous.endsWith(u':') || previous.startsWith("liveins:") ||
                                        previous.startsWith("successors:")));
        checks << (followsGap ? "CHECK: " : "CHECK-NEXT: ") + patterns.of(line) +
                      (line.endsWith(u':') || function.isMachineCode ? "" : "{{$}}");
    }
    return checks;
}

QSet<QString> typesIn(const std::vector<Entity>& entities) {
    QSet<QString> types;
    for (const Entity& entity : entities)
        if (entity.function.isEmpty() && entity.lines.front().startsWith(u'%'))
            types << entity.lines.front().section(" = type", 0, 0);
    return types;
}

QSet<QString> canonicalForms(const std::vector<Entity>& entities) {
    QSet<QString> forms;
    for (const Entity& entity : entities)
        forms << entity.canonical;
    return forms;
}

/// What is gone has to be absent between any two lines that are checked.
QStringList absencesOf(const std::vector<Entity>& before, const std::vector<Entity>& after) {
    QSet<QString> kept = canonicalForms(after);
    const QSet<QString> types = typesIn(before);
    QStringList absences;
    for (const Entity& entity : before) {
        if (kept.contains(entity.canonical) || entity.isMachineCode || absences.size() >= kMaxOtherLines)
            continue;
        if (entity.function.isEmpty())
            absences << "CHECK-NOT: {{^}}" + Patterns(types, false).of(entity.lines.back()) + "{{$}}";
        else if (findFunction(after, entity.function) == nullptr)
            absences << "CHECK-NOT: define {{.*}}@{{\"?}}" + literal(entity.function.toStdString()) +
                            "{{\"?}}(";
    }
    absences.removeDuplicates();
    return absences;
}

} // namespace

QStringList checkLinesFor(std::string_view beforeText, std::string_view afterText,
                          const QStringList& functions) {
    const std::vector<Entity> before = entitiesOf(beforeText);
    const std::vector<Entity> after = entitiesOf(afterText);
    const QSet<QString> old = canonicalForms(before);
    const QSet<QString> types = typesIn(after);
    const auto isNew = [&](const Entity& entity) { return !old.contains(entity.canonical); };
    const auto isGiven = [&](const Entity& entity) {
        return !entity.function.isEmpty() && (functions.empty() || functions.contains(entity.function));
    };

    const bool givenDiffer =
        std::ranges::any_of(after, [&](const Entity& entity) { return isGiven(entity) && isNew(entity); });
    QStringList checks;
    if (!givenDiffer && std::ranges::none_of(after, isNew))
        checks = absencesOf(before, after);
    if (!checks.empty())
        return checks;
    const bool nothingDiffers = std::ranges::none_of(after, isNew);
    for (const Entity& entity : after) {
        const bool wanted =
            nothingDiffers ? isGiven(entity) : isNew(entity) && (isGiven(entity) || !givenDiffer);
        if (wanted && !entity.function.isEmpty())
            checks << checkFunction(entity, types);
        else if (wanted && checks.size() < kMaxOtherLines)
            for (const QString& line : entity.lines)
                checks << "CHECK: " + Patterns(types, false).of(line) + "{{$}}";
    }
    return checks;
}

} // namespace irscope::repro
