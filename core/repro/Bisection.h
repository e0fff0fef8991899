// Finds the first optional step with which a test fails, by leaving out all optional steps after a cut.
#pragma once

#include "core/replay/Replay.h"

namespace irscope::repro {

/// What counts as failing.
struct Symptom {
    enum class Kind : std::uint8_t {
        CommandFails, ///< `{}` in it stands for a file with the output
        Contains,
        Lacks,
        SpillsExceed,
        InstructionsExceed,
        PressureExceeds, ///< in the assembly of any one function
        CompilerFails,   ///< as it did in the run
    };

    Kind kind = Kind::CompilerFails;
    QString text;
    int limit = 0;

    bool hasLimit() const { return kind >= Kind::SpillsExceed && kind <= Kind::PressureExceeds; }

    /// "the output contains 'v_fma'"
    QString describe() const;
};

struct Bisection {
    std::optional<int> step; ///< of the run that was given
    QString summary;
    QStringList
        required; ///< the passes that were left in, since the compiler cannot finish without any one of them
    int trials = 0;
};

struct BisectionOptions {
    ReplayOptions replay;
    std::function<void(const QString&)> onActivity = [](const QString&) {};
};

/// The output is the assembly, or for a job that makes none, the final module. LLVM's steps are left out one
/// by one; IGC's only as whole passes.
Result<Bisection> bisect(const Trace& run, const Symptom& symptom, const BisectionOptions& options = {});

} // namespace irscope::repro
