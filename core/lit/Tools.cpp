#include "core/lit/Tools.h"

#include "core/lit/Conditions.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::lit {
namespace {

enum class Home : std::uint8_t {
    Llvm,    ///< the test's LLVM has to have it
    AnyLlvm, ///< few installations have it, and any version will do
    Cuda,
    System,
    None, ///< irscope does its work
};

enum class Writes : std::uint8_t {
    Nothing,
    WhereTold,   ///< where an option says
    BesideInput, ///< the same, and beside its input unless it has -o
    AnyArgument,
};

struct Tool {
    const char* name;
    Home home;
    Writes writes;
    /// The arguments with which it would run code, read more options, or make a link.
    const char* forbidden = nullptr;
};

constexpr const char* kCodeForLlvm =
    R"(@|--?(load|exec-on|view-|print-changed-(diff|dot)-path|plugin|debuginfod|pgo-view|dot-cfg-mssa))";

constexpr auto kTools = std::to_array<Tool>({
    {kIgcOpt, Home::None, Writes::WhereTold, kCodeForLlvm},
    {"opt", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {"llc", Home::Llvm, Writes::BesideInput, kCodeForLlvm},
    {"llvm-as", Home::Llvm, Writes::BesideInput, kCodeForLlvm},
    {"llvm-dis", Home::Llvm, Writes::BesideInput, kCodeForLlvm},
    {"llvm-link", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {"llvm-extract", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {"llvm-mc", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {"llvm-objdump", Home::Llvm, Writes::AnyArgument, kCodeForLlvm},
    {"llvm-readobj", Home::Llvm, Writes::Nothing, kCodeForLlvm},
    {"llvm-readelf", Home::Llvm, Writes::Nothing, kCodeForLlvm},
    {"llvm-nm", Home::Llvm, Writes::Nothing, kCodeForLlvm},
    {"llvm-bcanalyzer", Home::Llvm, Writes::Nothing, kCodeForLlvm},
    {"llvm-dwarfdump", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {"obj2yaml", Home::Llvm, Writes::WhereTold, kCodeForLlvm},
    {kFileCheck, Home::AnyLlvm, Writes::Nothing, kCodeForLlvm},
    {"count", Home::AnyLlvm, Writes::Nothing},
    {"split-file", Home::AnyLlvm, Writes::AnyArgument, "@"},
    {"spirv-val", Home::System, Writes::Nothing},
    {"ptxas", Home::Cuda, Writes::WhereTold, "--?opt(f|ions-file)"},
    {"sed", Home::System, Writes::Nothing, R"(--i|-[a-zA-Z]*i.|-[a-zA-Z]+i)"},
    {"diff", Home::System, Writes::Nothing, R"(--pa|-[a-zA-Z0-9]*l)"},
    {"grep", Home::System, Writes::Nothing},
    {"cat", Home::System, Writes::Nothing},
    {"echo", Home::System, Writes::Nothing},
    {"cmp", Home::System, Writes::Nothing},
    {"head", Home::System, Writes::Nothing},
    {"tail", Home::System, Writes::Nothing},
    {"wc", Home::System, Writes::Nothing},
    {"tr", Home::System, Writes::Nothing},
    {"mkdir", Home::System, Writes::AnyArgument},
    {"rm", Home::System, Writes::AnyArgument},
    {"cp", Home::System, Writes::AnyArgument, "-"},
    {"cd", Home::None, Writes::AnyArgument, "-"},
    {"true", Home::None, Writes::Nothing},
    {":", Home::None, Writes::Nothing},
});

const Tool* toolNamed(const QString& name) {
    const auto* found = std::ranges::find_if(kTools, [&](const Tool& tool) { return name == tool.name; });
    return found != kTools.end() ? found : nullptr;
}

/// `directory` is relative to the test's folder.
bool leavesFolder(const QString& path, const QString& directory) {
    const QString clean = QDir::cleanPath("./" + directory + u'/' + path);
    return path != "/dev/null" &&
           (path.startsWith(u'/') || path.startsWith(u'~') || clean == ".." || clean.startsWith("../"));
}

/// Whether the argument at `index` could name a file that the command writes.
bool couldBeWritten(const Command& command, const Tool& tool, qsizetype index) {
    // After an option that may take a value, a word could be that value.
    static const QRegularExpression takesNoValue(
        R"(\A([^-].*|.*=.*|--?(S|O\w|igc-.*|platform.*|\w+-pointers|global-isel|verify-machineinstrs|disable-output))?\z)");
    const QStringList& arguments = command.arguments;
    const bool isInput =
        !arguments[index].startsWith(u'-') && arguments.value(index - 1).contains(takesNoValue);
    switch (tool.writes) {
    case Writes::Nothing: // but for sed in place, whose script may look like a path
        return command.program == "sed" && arguments.contains("-i") &&
               (index != 1 || arguments.front() != "-i" ||
                !arguments.filter(QRegularExpression("^-(?!i$)")).empty());
    case Writes::WhereTold: return !isInput;
    case Writes::BesideInput: return !isInput || !arguments.contains("-o");
    case Writes::AnyArgument: break;
    }
    return true;
}

} // namespace

Result<> checkHarmless(const Command& command) {
    const Tool* tool = toolNamed(command.program);
    if (tool == nullptr)
        return fail("unsupported program '" + command.program + "'",
                    "irscope runs LLVM's tools, and those that only handle text. Use lit for this test.");
    for (const Redirection& redirection : command.redirections)
        if (redirection.kind != Redirection::Kind::Read &&
            leavesFolder(redirection.target, command.directory))
            return fail("the redirection to " + redirection.target + " leaves the test's temporary folder",
                        "Write to %t.");

    // A value may also follow an option of one letter at once, as in -o/tmp/x.
    static const QRegularExpression separator(R"([=,]|\A-[a-zA-Z](?=[/.~]))");
    const QRegularExpression forbidden(
        QString(R"(\A(%1))").arg(tool->forbidden != nullptr ? tool->forbidden : "(?!)"));
    for (qsizetype index = 0; index < command.arguments.size(); ++index) {
        const QString& argument = command.arguments[index];
        if (argument.contains(forbidden))
            return fail("unsupported option " + argument,
                        "It could run code, read options or write files that the test does not show.");
        const auto leaves = [&](const QString& path) { return leavesFolder(path, command.directory); };
        if (couldBeWritten(command, *tool, index) &&
            std::ranges::any_of(argument.split(separator) << argument, leaves))
            return fail(argument + " could write outside the test's temporary folder", "Write to %t.");
    }
    return {};
}

Result<> checkHarmlessInput(const Command& command, const QString& folder, const QString& standardInput) {
    static const QRegularExpression part(R"(^(?:.|//)--- +(.*?)\s*$)", QRegularExpression::MultilineOption);
    for (const QString& argument : command.program == "split-file" ? command.arguments : QStringList())
        for (const QRegularExpressionMatch& match : part.globalMatch(
                 toQString(contentOf(argument == "-" ? standardInput : QDir(folder).filePath(argument)))))
            if (leavesFolder(match.captured(1), {}))
                return fail("the part " + match.captured(1) + " would be written outside its folder",
                            "Give it a plain name.");
    return {};
}

Result<QStringList> findTool(const QString& name, const Engine& engine) {
    const Tool* tool = toolNamed(name);
    if (tool == nullptr || tool->home == Home::None)
        return QStringList();
    if (tool->home == Home::Cuda)
        return QStringList{qEnvironmentVariableIsEmpty(kPtxasVariable)
                               ? TRY(findCudaTool(name))
                               : qEnvironmentVariable(kPtxasVariable)};
    Result<QString> found = engine.findTool(name);
    if (!found && tool->home == Home::AnyLlvm && engine.capabilities().isAdded)
        found = findNewestLlvmTool(name, kNewestThinkableLlvm, kTypedPointerLlvm, "llvm-22-tools");
    if (!found && tool->home == Home::System) {
        found = QStandardPaths::findExecutable(name);
        if (found->isEmpty())
            return fail(name + " is not installed", "Install it, or use lit for this test.");
    }
    // In its sandbox, sed refuses the commands e, r and w.
    return QStringList{TRY(found)} + (name == "sed" ? QStringList{"--sandbox"} : QStringList());
}

QString describeTool(const QString& name, const Engine& engine) {
    const Tool* tool = toolNamed(name);
    return tool != nullptr && tool->home == Home::Llvm ? name + " of " + engine.name() : QString();
}

} // namespace irscope::lit
