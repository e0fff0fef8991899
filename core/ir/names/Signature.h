// A demangled function name, taken apart into its scopes, template arguments and parameters.
#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Signature {
    struct Term;
    /// `Tile<4, 4>::Row const*` has two terms: `Tile<4, 4>` and `::Row const*`.
    using Phrase = std::vector<Term>;

    /// Text, and the bracketed list that follows it, if there is one.
    struct Term {
        QString text;
        QString bracket; ///< the opening one
        std::vector<Phrase> arguments;
        /// These two say what a short name needs of this term in order to differ from the others.
        bool isShown = false;
        bool showsScopes = false;

        /// The text without the namespaces of the names in it.
        QString unqualifiedText() const;
        QChar closingBracket() const;
    };

    /// The scopes from the outermost inwards, and last the function itself. There is always one.
    std::vector<Phrase> components;
    Phrase parameters; ///< with the qualifiers that follow them
    QString suffix;    ///< what a compiler has appended to a clone, such as ".1"

    /// A symbol that is not mangled, or that cannot be demangled, is one component of one term.
    static Signature of(const QString& symbol);

    /// The function's own name, without scopes and arguments.
    const QString& identifier() const { return components.back().front().text; }

    /// A mangled name does not say whether a scope is a class or a namespace. It is a class for sure if it
    /// has template arguments, or if the function is a constructor, a destructor or a call operator.
    bool isSurelyMember() const;
};

} // namespace irscope
