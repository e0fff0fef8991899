// The command line as data, and what is made from that: the man page, and what a shell may complete.
#pragma once

#include <QStringList>

#include <vector>

namespace irscope::cli {

struct Parameter {
    QStringList names; ///< "-o", "--output"; or one without dashes, for a positional argument
    QString value;     ///< what an option's value is called; empty for a flag
    QString help;
    bool isRequired = false;
    bool isOfJob = false;

    bool isPositional() const { return !names.front().startsWith(u'-'); }
};

struct CommandReference {
    QString name; ///< empty for the window
    QString purpose;
    QString example;
    std::vector<Parameter> parameters;
};

/// The window comes first.
using Reference = std::vector<CommandReference>;

QString manPage(const Reference& reference);

/// What the last of the words after `irscope` may become. With none, the shell offers files.
QStringList completionsOf(const Reference& reference, const QStringList& words);

} // namespace irscope::cli
