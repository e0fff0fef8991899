#include "core/ir/names/ShortNames.h"

#include "core/ir/names/Generated.h"
#include "core/ir/names/Signature.h"
#include "core/support/Demangling.h"

#include <QSet>

#include <map>
#include <ranges>

namespace irscope {
namespace {

using Phrase = Signature::Phrase;
using Term = Signature::Term;

/// A list of arguments that is no longer than this is shown whole.
constexpr qsizetype kShortList = 16;

/// A piece of a name that may tell it from another. Its flag makes the short name show it.
struct Feature {
    QString text;
    bool* flag = nullptr;
};

void addFeatures(Phrase& phrase, bool qualified, std::vector<Feature>& features) {
    for (Term& term : phrase) {
        features.push_back({.text = (qualified ? term.text : term.unqualifiedText()) + term.bracket,
                            .flag = qualified ? &term.showsScopes : &term.isShown});
        for (Phrase& argument : term.arguments)
            addFeatures(argument, qualified, features);
    }
    features.push_back({});
}

/// In the order in which a reader would rather learn of a difference. Namespaces of arguments come last.
std::vector<Feature> featuresOf(Signature& signature) {
    std::vector<Feature> features;
    for (const bool qualified : {false, true}) {
        for (Phrase& component : signature.components | std::views::reverse)
            addFeatures(component, qualified, features);
        features.push_back({});
        addFeatures(signature.parameters, qualified, features);
    }
    return features;
}

/// The names are the paths of a trie, and each shows the features at which its path forks.
void showForks(std::vector<const std::vector<Feature>*> names, std::size_t depth) {
    for (; names.size() > 1; ++depth) {
        std::erase_if(names, [depth](const auto* features) { return depth >= features->size(); });
        std::map<QString, std::vector<const std::vector<Feature>*>> branches;
        for (const auto* features : names)
            branches[(*features)[depth].text].push_back(features);
        if (branches.size() == 1)
            continue;
        for (const auto* features : names)
            if (bool* flag = (*features)[depth].flag)
                *flag = true;
        for (auto& [text, branch] : branches)
            showForks(std::move(branch), depth + 1);
        return;
    }
}

bool isShown(const Phrase& phrase) {
    return std::ranges::any_of(phrase, [](const Term& term) {
        return term.isShown || term.showsScopes || std::ranges::any_of(term.arguments, isShown);
    });
}

QString write(const Phrase& phrase, bool whole);

QString writeArguments(const Term& term, bool whole) {
    QStringList arguments;
    for (const Phrase& argument : term.arguments)
        arguments << write(argument, /*whole=*/true);
    if (QString all = arguments.join(", "); whole || all.size() <= kShortList)
        return all;
    arguments.clear();
    for (const Phrase& argument : term.arguments) {
        if (isShown(argument))
            arguments << write(argument, /*whole=*/false);
        else if (arguments.empty() || arguments.back() != u'…')
            arguments << "…";
    }
    return arguments.join(", ");
}

QString write(const Phrase& phrase, bool whole) {
    QString text;
    for (const Term& term : phrase) {
        text += term.showsScopes ? term.text : term.unqualifiedText();
        if (!term.bracket.isEmpty())
            text += term.bracket + writeArguments(term, whole) + term.closingBracket();
    }
    return text;
}

QString write(const Signature& signature) {
    const std::vector<Phrase>& components = signature.components;
    auto first = std::ranges::find_if(components.begin(), components.end() - 1, isShown);
    if (first == components.end() - 1 && signature.isSurelyMember())
        --first;
    QStringList names;
    for (const Phrase& component : std::ranges::subrange(first, components.end()))
        names << write(component, /*whole=*/false);
    return names.join("::") + (isShown(signature.parameters) ? write(signature.parameters, false) : "") +
           signature.suffix;
}

/// The names of symbols that have the same identifier, or that for another reason may read alike.
QStringList shortenTogether(std::vector<Signature>& signatures) {
    std::vector<std::vector<Feature>> features;
    features.reserve(signatures.size());
    std::vector<const std::vector<Feature>*> all;
    for (Signature& signature : signatures)
        if (signatures.size() > 1)
            all.push_back(&features.emplace_back(featuresOf(signature)));
    showForks(std::move(all), 0);
    QStringList names;
    for (const Signature& signature : signatures)
        names << write(signature);
    return names;
}

} // namespace

ShortNames::ShortNames(const QStringList& symbols) {
    std::map<QString, std::pair<QStringList, std::vector<Signature>>> families;
    for (const QString& symbol : QSet<QString>(symbols.begin(), symbols.end())) {
        const QString kernel = kernelOfTwin(symbol);
        Signature signature = Signature::of(kernel.isEmpty() ? symbol : kernel);
        signature.suffix += kernel.isEmpty() ? "" : " (body)";
        auto& [members, signatures] = families[signature.identifier() + signature.suffix];
        members << symbol;
        signatures.push_back(std::move(signature));
    }

    QHash<QString, QStringList> symbolsByName;
    for (auto& [key, family] : families)
        for (qsizetype index = 0; const QString& name : shortenTogether(family.second))
            symbolsByName[name] << family.first[index++];
    // Some symbols differ in nothing that demangling shows, such as the variants of a constructor.
    for (const auto& [name, namesakes] : symbolsByName.asKeyValueRange())
        for (const QString& symbol : std::as_const(namesakes))
            if (symbol != name)
                names_.insert(symbol, namesakes.size() == 1 ? name : name + " [" + symbol + u']');
}

QString ShortNames::operator()(const QString& symbol) const {
    if (const auto known = names_.constFind(symbol); known != names_.cend())
        return *known;
    return symbol.startsWith("_Z") || !kernelOfTwin(symbol).isEmpty()
               ? ShortNames({symbol}).names_.value(symbol, symbol)
               : symbol;
}

QString ShortNames::joined(const QStringList& symbols) const {
    QStringList names;
    for (const QString& symbol : symbols)
        names << (*this)(symbol);
    return names.join(", ");
}

QString fullNameOf(const QString& symbol) {
    const QString name = demangled(symbol);
    return name == symbol ? name : name + u'\n' + symbol;
}

} // namespace irscope
