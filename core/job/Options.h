// What the user asks of a compilation: the JOB options of the command line.
#pragma once

#include "core/job/CompileCommand.h"
#include "core/job/Input.h"

#include <variant>

namespace irscope {

/// What runs where a test says `igc_opt`.
enum class IgcOpt : std::uint8_t { Automatic, BuiltIn, Intel };

/// What is left unset follows from the input. A new member needs its row in `kJobOptions` below, and then the
/// command line, the trace and a rerun all have it.
struct JobOptions {
    QString target;
    std::optional<int> llvm;
    int optLevel = 3;
    bool keepsSizeLevel = false; ///< level 2 stands for the -Os or -Oz that planning found, and not for -O2
    std::optional<QString> passes;
    bool codegen = true;
    bool debugify = false;
    bool verifyEach = false;
    QStringList compilerOptions;
    QStringList environment; ///< K=V
    QStringList skips;       ///< PASS or PASS#N
    QStringList only;        ///< the functions whose steps are kept; empty for all
    int launchBound = 0;     ///< 0: each kernel keeps its own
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
    QString engine; ///< an engine's id
    bool throughLog = false;

    QStringList otherStages; ///< the files of a pipeline's further shaders
    QString stage;
    QString entry;
    QStringList constants; ///< ID=VALUE or NAME=VALUE

    QStringList command; ///< of the user's build; see `CompileCommand`
    QString commandFolder;
    QString buildFolder; ///< whose database has the command; `kNoDatabase` keeps irscope from looking for one

    /// Whether nothing here says how to compile, which leaves that to an input's RUN lines.
    bool followsRunLines() const;

    /// Whether they name code, or hold options or variables, which can make a compiler load some.
    bool needsConsent() const {
        return !compilerOptions.empty() || !environment.empty() || !ocloc.isEmpty() || !plugins.empty() ||
               !command.empty();
    }

    LoadOptions forLoading() const {
        return {.program = program, .device = target.section(u':', 1), .isBuilt = !command.empty()};
    }
    CompileCommand compileCommand() const { return {.words = command, .directory = commandFolder}; }
    /// Whether the user has chosen the level, which otherwise is that of the command or of the input.
    bool givesLevel() const {
        return keepsSizeLevel ? optLevel != 2 : ignoresRunLines || optLevel != JobOptions().optLevel;
    }
};

inline constexpr const char* kNoDatabase = "none";

struct JobOption {
    template <typename T>
    using Of = T JobOptions::*;

    enum Trait : std::uint8_t {
        ForTests = 1,  ///< `irscope test` takes it too
        AsOneText = 2, ///< a list that is given as one text; any other is given by repeating the option
        Inverted = 4,  ///< the flag turns it off
    };

    std::variant<Of<bool>, Of<int>, Of<std::optional<int>>, Of<QString>, Of<std::optional<QString>>,
                 Of<QStringList>, Of<IgcOpt>>
        member;
    const char* key;            ///< in a trace
    const char* flag = nullptr; ///< on the command line, if it is there
    const char* help = "";
    const char* value = nullptr; ///< what the help calls its value, if not by its type
    int traits = 0;
    std::pair<int, int> range{1, std::numeric_limits<int>::max()}; ///< of a number
};

// clang-format off
inline constexpr auto kJobOptions = std::to_array<JobOption>({
    {&JobOptions::target, "target", "--target", "intel:dg2, amdgpu:gfx1100, nvptx:sm_80, spirv, radv:gfx1030, anv:dg2, ...; default: from the input"},
    {&JobOptions::optLevel, "optLevel", "-O", "optimisation level: -O0 to -O3; default: that of the command, else -O3", nullptr, 0, {0, 3}},
    {&JobOptions::passes, "passes", "--passes", "replaces the optimiser's pipeline; '' leaves only code generation. For a shader: passes of spirv-opt, or -O"},
    {&JobOptions::codegen, "codegen", "--no-codegen", "stop after the optimiser", nullptr, JobOption::Inverted},
    {&JobOptions::debugify, "debugify", "--debugify", "add synthetic debug info to an input that has none"},
    {&JobOptions::compilerOptions, "compilerOptions", "--options", "the compiler's own options", nullptr, JobOption::AsOneText},
    {&JobOptions::environment, "environment", "--env", "a variable for the compiler; repeatable", "K=V"},
    {&JobOptions::skips, "skips", "--skip", "leave out a pass, or its Nth occurrence; repeatable", "PASS[#N]"},
    {&JobOptions::only, "only", "--only", "compile everything, but keep the steps of this function alone; repeatable", "FUNCTION"},
    {&JobOptions::launchBound, "launchBound", "--launch-bound", "for AMD and NVIDIA: compile each kernel for work-groups of at most this size", "N", 0, {1, 1024}},
    {&JobOptions::includeFolders, "includeFolders", "-I", "a folder with headers; repeatable", "FOLDER"},
    {&JobOptions::macros, "macros", "-D", "a macro for a source; repeatable", "NAME[=VALUE]"},
    {&JobOptions::plugins, "plugins", "--load-pass-plugin", "your own passes, as for opt; repeatable", "FILE"},
    {&JobOptions::ocloc, "ocloc", "--ocloc", "record through this ocloc's dumps, for another build of IGC", "PATH"},
    {&JobOptions::program, "program", "--program", "which one, of an input with several: its name, hash, device or file"},
    {&JobOptions::otherStages, "otherStages", "--with", "another shader of the same pipeline; repeatable", "FILE"},
    {&JobOptions::stage, "stage", "--stage", "of a shader's source: vert, tesc, tese, geom, task, mesh, frag or comp; default: from its name or its text"},
    {&JobOptions::entry, "entry", "--entry", "a shader's entry point, where it has several", "NAME"},
    {&JobOptions::constants, "constants", "--constant", "a specialisation constant, by its id or its name; repeatable", "ID=VALUE"},
    {&JobOptions::verifyEach, "verifyEach", "--verify-each", "fail the first step that leaves invalid IR or machine code"},
    {&JobOptions::runLine, "runLine", "--run-line", "which of a test's RUN lines to record, from 1", "N"},
    {&JobOptions::engine, "engine", "--engine", "one that `irscope engines` lists; default: the one that suits the target and the input", "ID", JobOption::ForTests},
    {&JobOptions::throughLog, "throughLog", "--through-log", "record through the -print-changed log of LLVM's own programs, and not in a worker"},
    {&JobOptions::buildFolder, "buildFolder", "-p", "take the input's command from this folder's compile_commands.json; `none` looks for none", "BUILD"},
    {&JobOptions::llvm, "llvm", "--llvm", "which LLVM engine; default: from the input", nullptr, JobOption::ForTests},
    {&JobOptions::igcOpt, "igcOpt", "--igc-opt", "whose passes run for a test's igc_opt; default: the built-in ones if they can", nullptr, JobOption::ForTests},
    {&JobOptions::timeoutSeconds, "timeoutSeconds", "--timeout", "stop the compiler after this long; default: 600", "SECONDS", JobOption::ForTests},
    {&JobOptions::memoryLimitMb, "memoryLimitMb", "--memory-limit", "stop the compiler above this; default: half of the machine's memory", "MB", JobOption::ForTests},
    {&JobOptions::ignoresRunLines, "ignoresRunLines"},
    {&JobOptions::keepsSizeLevel, "keepsSizeLevel"},
    {&JobOptions::command, "command"},
    {&JobOptions::commandFolder, "commandFolder"},
});
// clang-format on

/// -I and -D.
QStringList preprocessorOptions(const JobOptions& options);

/// A pass and, if given, which of its occurrences: "sroa" or "sroa#2".
struct PassReference {
    QString pass;
    int occurrence = 0; ///< from 1; 0 if not given

    static Result<PassReference> parse(const QString& text);
};

} // namespace irscope
