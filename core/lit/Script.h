// What a lit test says about how to run it: its RUN lines, and the conditions on them.
#pragma once

#include "core/job/Input.h"

#include <QStringList>

namespace irscope::lit {

struct RunLine {
    int line = 0;    ///< where it starts in the file, from 1
    QString written; ///< with its continuations joined
    /// With `%if` decided and the tools' substitutions made. Those for paths are still there.
    QString command;
    bool disabled = false; ///< it names a tool that does not exist on this LLVM
};

struct Script {
    std::vector<RunLine> lines;
    QString whyUnsupported; ///< empty if the test can run on this LLVM
    bool expectsFailure = false;
};

bool hasRunLines(const Input& input);

/// Whether its RUN lines call igc_opt, by any of its names.
bool usesIgcOpt(const Input& input);

Result<Script> readScript(const Input& input, int llvm);

/// Stands for `%%` in a command.
inline constexpr QChar kEscapedPercent = u'\uE000';

} // namespace irscope::lit
