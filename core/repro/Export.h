// Writes a reproducer for a step, and runs it before it says that it works.
#pragma once

#include "core/replay/Replay.h"

namespace irscope::repro {

struct ExportOptions {
    QString destination;     ///< a folder, or an archive such as bug.tar.gz
    bool overwrites = false; ///< the user has agreed to that
    bool reduces = false;
    QString testCommand; ///< if set, "the same" means that it fails; `{}` stands for the output
    QString kernel;      ///< which one, if validations have blamed the step for several; empty for the first
    Permit permit;

    std::stop_token stop;          ///< abandons the export
    std::stop_token stopReduction; ///< finishes it with the best result so far
    /// Both are called on the exporting thread.
    std::function<void(const QString&)> onActivity = [](const QString&) {};
    std::function<void(int lines)> onSize = [](int) {};
};

struct Exported {
    bool reproduced = false;
    QString verdict; ///< a sentence that says so, or why not
    QStringList notes;
};

/// Whether an export would replace something. An empty folder is free.
bool isTaken(const QString& destination);

/// If a kept validation blames the step, and there is no test, it is a reproducer of that wrong code.
Result<Exported> exportReproducer(const Trace& trace, int step, const ExportOptions& options);

} // namespace irscope::repro
