// One compilation: what the user asked for, and what irscope made of it.
#pragma once

#include "core/job/Input.h"
#include "core/job/Target.h"

namespace irscope {

/// What runs where a test says `igc_opt`.
enum class IgcOpt : std::uint8_t { Automatic, BuiltIn, Intel };

/// The JOB options of the command line. What is left unset follows from the input.
struct JobOptions {
    QString target;
    std::optional<int> llvm;
    int optLevel = 3;
    std::optional<QString> passes;
    bool codegen = true;
    bool debugify = false;
    bool verifyEach = false;
    QString compilerOptions;
    QStringList environment; ///< K=V
    QStringList skips;       ///< PASS or PASS#N
    int timeoutSeconds = 600;
    int memoryLimitMb = 0; ///< 0: half of the machine's memory

    QString ocloc;   ///< records through this program's dumps
    QString program; ///< which one, of an input that holds several
    QStringList plugins;
    QStringList includeFolders;
    QStringList macros; ///< NAME or NAME=VALUE

    int runLine = 0; ///< of a test, from 1; 0: the first that compiles it
    IgcOpt igcOpt = IgcOpt::Automatic;
    bool ignoresRunLines = false;

    /// Whether nothing here says how to compile, which leaves that to an input's RUN lines.
    bool followsRunLines() const;

    /// Whether they name code, or hold options or variables, which can make a compiler load some.
    bool needsConsent() const {
        return !compilerOptions.isEmpty() || !environment.empty() || !ocloc.isEmpty() || !plugins.empty();
    }

    LoadOptions forLoading() const {
        return {.program = program.isEmpty() ? target.section(u':', 1) : program};
    }
};

/// The RUN line that a job stands for.
struct TestChoice {
    JobOptions given; ///< by the user; the job's own are those of the line
    int runLine = 1;
    QString obstacle; ///< why the line has no steps, if it has none
};

/// Where a run's steps come from.
enum class Origin : std::uint8_t {
    Worker,
    Ocloc, ///< the dumps of a compilation that irscope starts
    Dumps, ///< someone else's; the job's input is the one among them
    Log,
};

/// What turns the input into something that the target's compiler reads.
enum class FrontEnd : std::uint8_t { None, Clang, SpirvTranslator, SpirvBackEnd };

struct Job {
    Origin origin = Origin::Worker;
    QString dumps; ///< their folder or archive
    FrontEnd frontEnd = FrontEnd::None;
    bool needsLibclc = false; ///< the input is OpenCL's, and goes to AMDGPU or NVPTX

    bool isShader = false; ///< SPIR-V that no compiler here takes

    Input input;
    JobOptions options;
    QString directory; ///< what relative paths in the options refer to

    Target target;
    bool guessedDevice = false; ///< neither the user nor the input named one
    /// `opt` is told the device too. It is not in traces of irscope 0.1.0, nor where a test's `opt` is not.
    bool optimizerKnowsDevice = false;
    QString features; ///< for LLVM's -mattr: those of a target id, or the input's PTX version
    int llvm = 0;     ///< the engine's version; 0 for Intel's
    QString triple;   ///< what LLVM compiles for, with or without a back end
    bool overridesTriple = false;
    bool retargets = false; ///< the input's attributes name another device
    bool typedPointers = false;
    bool vectorCompiler = false;
    bool asIgcOpt = false; ///< see `protocol::Request`
    std::optional<TestChoice> test;
    QString reason; ///< why this engine and target, for the status bar

    bool isImport() const { return origin == Origin::Dumps || origin == Origin::Log; }

    bool namesPassesOfIgc() const { return target.usesIgc() && options.passes; }
    bool generatesCode() const { return options.codegen && target.vendor != nullptr && !namesPassesOfIgc(); }

    /// What the user asked for.
    const JobOptions& givenOptions() const { return test ? test->given : options; }
};

/// A pass and, if given, which of its occurrences: "sroa" or "sroa#2".
struct PassReference {
    QString pass;
    int occurrence = 0; ///< from 1; 0 if not given

    static Result<PassReference> parse(const QString& text);
};

} // namespace irscope
