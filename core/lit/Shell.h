// The part of the shell's language that RUN lines use. No shell ever sees them.
#pragma once

#include "core/support/Result.h"

#include <QStringList>

namespace irscope::lit {

struct Redirection {
    enum class Kind : std::uint8_t { Read, Write, Append, Duplicate };

    Kind kind = Kind::Write;
    int descriptor = 1;
    QString target; ///< a file, or for `Duplicate` the other descriptor
};

struct Command {
    QString program;
    QStringList arguments;
    std::vector<Redirection> redirections;
    bool negated = false;      ///< by `not`
    bool expectsCrash = false; ///< by `not --crash`
    QString directory;         ///< where `cd` has led by then, from the test's folder
};

struct Pipe {
    enum class After : std::uint8_t { Anything, Success, Failure };

    After runsAfter = After::Anything; ///< by `;`, `&&` or `||`
    std::vector<Command> commands;
};

/// What only a shell could do, such as `$(...)`, is an error.
Result<std::vector<Pipe>> parseShell(const QString& line);

} // namespace irscope::lit
