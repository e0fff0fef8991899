// A command of the user's build, as typed, pasted or listed in compile_commands.json.
#pragma once

#include "core/support/Result.h"

namespace irscope {

struct CompileCommand {
    QStringList words; ///< any K=V for the environment, then the compiler and its arguments
    QString directory; ///< where it runs

    QStringList environment() const { return words.first(indexOfProgram()); }
    QString program() const { return words.value(indexOfProgram()); }
    QStringList arguments() const { return words.mid(indexOfProgram() + 1); }

    /// For a shell, with its `cd`.
    QString toString() const;

    /// Without launchers such as `ccache`, and with its response files written out, so that it shows all that
    /// it does and outlives the build tree.
    Result<CompileCommand> spelledOut() const;

    /// From a line as shells and build logs show it, perhaps after a prompt or `cd FOLDER &&`.
    static Result<CompileCommand> parse(const QString& text, const QString& directory);

private:
    qsizetype indexOfProgram() const;
};

/// Whether the text is a call of clang, hipcc or nvcc, and no program.
bool looksLikeCommand(const QString& text);

} // namespace irscope
