// One compilation: what the user asked for, and what irscope made of it.
#pragma once

#include "core/input/Input.h"
#include "core/input/Target.h"

namespace irscope {

/// The JOB options of the command line. What is left unset follows from the input.
struct JobOptions {
    QString target;
    std::optional<int> llvm;
    int optLevel = 3;
    std::optional<QString> passes;
    bool codegen = true;
    bool debugify = false;
    QString compilerOptions;
    QStringList environment; ///< K=V
    QStringList skips;       ///< PASS or PASS#N
    int timeoutSeconds = 600;
    int memoryLimitMb = 0; ///< 0: half of the machine's memory
};

struct Job {
    Input input;
    JobOptions options;
    QString directory; ///< what relative paths in the options refer to

    Target target;
    int llvm = 0;   ///< the engine's version; 0 for Intel's
    QString triple; ///< what LLVM compiles for, with or without a back end
    bool overridesTriple = false;
    bool retargets = false; ///< the input's attributes name another device
    bool typedPointers = false;
    bool vectorCompiler = false;
    QString reason; ///< why this engine and target, for the status bar

    bool generatesCode() const { return options.codegen && target.vendor != nullptr; }

    /// Whether replaying it would run options or variables that its author chose.
    bool needsConsent() const { return !options.compilerOptions.isEmpty() || !options.environment.empty(); }
};

/// A pass and, if given, which of its occurrences: "sroa" or "sroa#2".
struct PassReference {
    QString pass;
    int occurrence = 0; ///< from 1; 0 if not given

    static Result<PassReference> parse(const QString& text);
};

} // namespace irscope
