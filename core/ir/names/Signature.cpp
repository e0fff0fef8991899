#include "core/ir/names/Signature.h"

#include "core/support/Demangling.h"

#include <QRegularExpression>

namespace irscope {
namespace {

using Phrase = Signature::Phrase;
using Term = Signature::Term;

constexpr QStringView kOpening = u"<({[";
constexpr QStringView kClosing = u">)}]";
constexpr int kMaxDepth = 64;

class Parser {
public:
    explicit Parser(QString text) : text_(std::move(text)) {}

    /// Reads up to a comma or a closing bracket of this depth. At depth 0, it reads to the end.
    Phrase readPhrase(int depth) {
        Phrase phrase(1);
        while (at_ < text_.size()) {
            const QChar next = text_[at_];
            if (depth > 0 && (next == u',' || kClosing.contains(next)))
                break;
            if (!phrase.back().bracket.isEmpty())
                phrase.emplace_back();
            if (kOpening.contains(next) && depth < kMaxDepth)
                readArguments(phrase.back(), depth + 1);
            else
                readText(phrase.back().text);
        }
        return phrase;
    }

private:
    void readArguments(Term& term, int depth) {
        term.bracket = text_[at_++];
        for (bool more = true; more; ++at_) {
            at_ += at_ < text_.size() && text_[at_] == u' ' ? 1 : 0;
            Phrase& argument = term.arguments.emplace_back(readPhrase(depth));
            if (argument.size() > 1 && argument.back().text == u' ' && argument.back().bracket.isEmpty())
                argument.pop_back(); // the demangler writes "> >"
            more = at_ < text_.size() && text_[at_] == u',';
        }
    }

    /// The symbol of an operator is text, although it may look like brackets.
    void readText(QString& text) {
        static const QRegularExpression symbol(R"(\G(\(\)|\[\]|[-<>=!+*/%&|^~,]+ ?))");
        text += text_[at_++];
        if (text.endsWith("operator")) {
            const QString found = symbol.match(text_, at_).captured();
            text += found.trimmed();
            at_ += found.size();
        }
    }

    QString text_;
    qsizetype at_ = 0;
};

/// Cuts the terms before the parameters at each `::`, and drops the return type.
std::vector<Phrase> componentsOf(Phrase terms) {
    std::vector<Phrase> components(1);
    for (Term& term : terms) {
        const qsizetype conversion = term.text.indexOf("operator ");
        const qsizetype end = conversion >= 0 ? conversion : term.text.size();
        QString names = term.text.first(end);
        if (const qsizetype space = names.lastIndexOf(u' '); space >= 0 && !names.startsWith(" const::")) {
            components.assign(1, {});
            names.remove(0, space + 1);
        }
        QStringList pieces = names.split("::");
        term.text = pieces.takeLast() + term.text.sliced(end);
        for (const QString& piece : std::as_const(pieces)) {
            if (!piece.isEmpty())
                components.back().push_back({.text = piece});
            if (!components.back().empty())
                components.emplace_back();
        }
        components.back().push_back(std::move(term));
    }
    return components;
}

} // namespace

QString Signature::Term::unqualifiedText() const {
    static const QRegularExpression scope(R"(\w+::)");
    return text.contains("::") ? QString(text).remove(scope) : text;
}

QChar Signature::Term::closingBracket() const {
    return kClosing[kOpening.indexOf(bracket)];
}

Signature Signature::of(const QString& symbol) {
    const QString mangled = symbol.section(u'.', 0, 0);
    QString text = demangled(mangled);
    if (text == mangled)
        return {.components = {{{.text = symbol}}}};

    // OpenCL's vectors read better as their users write them.
    static const QRegularExpression vector(R"( __vector\((\d+)\))");
    Phrase terms = Parser(text.remove("(anonymous namespace)::").replace(vector, "\\1")).readPhrase(0);
    Signature signature{.suffix = symbol.sliced(mangled.size())};
    const auto list = std::ranges::find(terms.rbegin(), terms.rend(), QString("("), &Term::bracket);
    // In the name of a function's static variable, the parameters are those of a scope.
    const auto isInner = [](const Term& term) { return term.text.contains("::"); };
    if (list != terms.rend() && std::none_of(terms.rbegin(), list, isInner)) {
        signature.parameters.assign(list.base() - 1, terms.end());
        terms.erase(list.base(), terms.end());
        terms.back() = {.text = std::exchange(signature.parameters.front().text, {})};
        if (terms.back().text.isEmpty() && terms.size() > 1)
            terms.pop_back();
    }
    signature.components = componentsOf(std::move(terms));
    return signature;
}

bool Signature::isSurelyMember() const {
    if (components.size() < 2)
        return false;
    const Term& scope = components[components.size() - 2].front();
    return !scope.bracket.isEmpty() || identifier() == scope.text || identifier().startsWith(u'~') ||
           identifier() == "operator()" || identifier() == "operator[]" || identifier() == "operator=";
}

} // namespace irscope
