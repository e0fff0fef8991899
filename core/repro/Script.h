// run.sh: it runs a recipe with the stock tools, and says whether the same thing happened.
#pragma once

#include "core/repro/Recipes.h"

namespace irscope::repro {

/// What "the same" means.
struct Expectation {
    enum class Kind : std::uint8_t { Anything, Crash, Hang, Error, SameOutput, TestFails, WrongCode };

    Kind kind = Kind::Anything;
    int timeLimitSeconds = 60;
    int memoryLimitMb = 0;
    QStringList patterns;      ///< extended regular expressions, each of which some line of the log matches
    std::optional<int> status; ///< where there is no message

    /// ocloc names no pass. The top frames of its backtrace tell crashes apart, but only on the same build of
    /// IGC, which is known by its size. Otherwise the name of the last per-pass dump does.
    QString frames;
    qint64 librarySize = 0;
    std::optional<QString> lastDump;

    QString testCommand;               ///< with `{}` for the output
    std::vector<protocol::File> files; ///< that the script needs beside it, `kComparisonFile` first
};

inline constexpr const char* kScriptFile = "run.sh";
inline constexpr const char* kComparisonFile = "compare.sh";
inline constexpr const char* kExpectedFile = "expected.txt";

/// `title` says what it repeats.
QString scriptFor(const Recipe& recipe, const Expectation& expectation, const RunInfo& run,
                  const QString& title);

/// Writes the recipe's input, the script and the files that it needs into a folder.
Result<> writeScript(const Recipe& recipe, const Expectation& expectation, const RunInfo& run,
                     const QString& title, const QString& folder);

/// With the user's `{}` standing for the script's first argument.
QString withPlaceholderAsArgument(QString command);

/// For a script that has `$work/output` and a `log`. It exits with 2 if the user's command cannot be run.
QString conditionThatTestFails(const QString& command);

struct Observation {
    int verdict = 1; ///< the script's exit status
    int status = 0;  ///< the tools'
    double seconds = 0;
    QString log;
    QString messages; ///< by the script itself
    std::string output;
    QString frames;
    QString lastDump;
};

/// Runs the script in a folder. `environment` is K=V.
Result<Observation> runScript(const QString& folder, const std::stop_token& stop,
                              const QStringList& environment = {});

/// A PATH on which a script finds irscope's stand-ins and the LLVMs that it was built with.
QString pathForScripts();

} // namespace irscope::repro
