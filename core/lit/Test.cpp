#include "core/lit/Test.h"

#include "core/engines/Registry.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"
#include "passes/schema/BuiltInPasses.h"
#include "passes/schema/Platforms.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope::lit {
namespace {

/// IGC's tests run on the oldest LLVM that they allow, since many are written with typed pointers.
Result<int> chooseLlvm(const Input& input, const JobOptions& options) {
    if (!options.engine.isEmpty()) {
        const Engine& named = engineNamed(options.engine);
        if (named.toolFolder().isEmpty())
            return fail("'" + options.engine + "' is no LLVM that could run a test",
                        "`irscope engines` lists the engines.");
        return named.toolsVersion({}, {});
    }
    if (options.llvm)
        return findLlvmEngine(*options.llvm).map([&](const Engine*) { return *options.llvm; });
    std::vector<int> versions;
    for (const Engine* engine : installedEngines())
        if (const std::optional<int> version = engine->llvmVersion())
            versions.push_back(*version);
    if (versions.empty())
        return fail(findLlvmEngine(kTypedPointerLlvm).error());
    if (!usesIgcOpt(input))
        return versions.back();
    for (const int version : versions)
        if (TRY(readScript(input, version)).whyUnsupported.isEmpty())
            return version;
    return versions.front();
}

/// The test's own name, which some CHECK lines expect, unless that could be taken for an option.
QString harmlessName(const Input& input) {
    static const QRegularExpression harmless(R"(\A\w[\w.+-]*\z)");
    return input.fileName().contains(harmless) ? input.fileName() : "test.ll";
}

/// After the line has been split into words, so that a path stays one word whatever it holds.
void substitutePaths(QString& word, const Test& test) {
    static const QRegularExpression path(R"(%/?([sSptT])|%basename_t|%\{pathsep\})");
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : path.globalMatch(word)) {
        const QString name = match.captured(1);
        result += word.mid(copied, match.capturedStart() - copied);
        result += name == "t"                       ? test.fileName + ".tmp"
                  : name == "T"                     ? "."
                  : name == "S" || name == "p"      ? QFileInfo(test.input.path).absolutePath()
                  : match.captured().endsWith(u'}') ? ":"
                                                    : test.fileName;
        copied = match.capturedEnd();
    }
    word = result.append(word.mid(copied)).replace(kEscapedPercent, u'%');
}

bool leavesFolder(const QString& path) {
    return path != "/dev/null" &&
           (path.startsWith(u'/') || path.startsWith(u'~') || path.split(u'/').contains(".."));
}

/// FileCheck writes nothing. A compiler may have an outside path only as its input.
Result<> checkArguments(const Command& command) {
    static const QRegularExpression runsCode(
        R"(\A(@|--?(load|exec-on|view-|print-changed-(diff|dot)-path|plugin)))");
    static const QRegularExpression separator("[=,]");
    QString previous;
    for (const QString& argument : command.arguments) {
        if (argument.contains(runsCode))
            return fail("unsupported option " + argument,
                        "It would run code, or read options, that the test does not show.");
        // After an option that may take a value, a word could be that value.
        static const QRegularExpression takesNoValue(
            R"(\A([^-].*|.*=.*|--?(S|O\w|igc-.*|platform.*|\w+-pointers))?\z)");
        const bool isInput = !argument.startsWith(u'-') && previous.contains(takesNoValue);
        if (command.program != kFileCheck && !isInput &&
            std::ranges::any_of(argument.split(separator), leavesFolder))
            return fail(argument + " could write outside the test's temporary folder", "Write to %t.");
        previous = argument;
    }
    return {};
}

Result<> checkHarmless(const Command& command) {
    if (!QStringList{kIgcOpt, "opt", "llc", kFileCheck, ":", "true"}.contains(command.program))
        return fail("unsupported program '" + command.program + "'",
                    "irscope runs igc_opt, opt, llc, FileCheck and not. Use lit for this test.");
    for (const Redirection& redirection : command.redirections)
        if (redirection.kind != Redirection::Kind::Read && leavesFolder(redirection.target))
            return fail("the redirection to " + redirection.target + " leaves the test's temporary folder",
                        "Write to %t.");
    return checkArguments(command);
}

Result<std::vector<Pipe>> readPipes(const RunLine& line, const Test& test) {
    std::vector<Pipe> pipes = TRY(parseShell(line.command));
    for (Pipe& pipe : pipes)
        for (Command& command : pipe.commands) {
            for (QString& argument : command.arguments)
                substitutePaths(argument, test);
            for (Redirection& redirection : command.redirections)
                substitutePaths(redirection.target, test);
            TRY(checkHarmless(command));
        }
    return pipes;
}

} // namespace

protocol::OptCommand toOptCommand(const Command& command) {
    std::vector<std::string> arguments;
    for (const QString& argument : command.arguments)
        arguments.push_back(argument.toStdString());
    return protocol::OptCommand(arguments);
}

const OptStandIn& Test::standInFor(const protocol::OptCommand& command) const {
    // An LLVM that the user has added has no stand-in, so the nearest version with one steps in.
    const Engine& builtIn = *std::ranges::min(allEngines(), {}, [&](const Engine* each) {
        return each->isInstalled() && each->llvmVersion() ? std::abs(each->llvmVersion().value_or(0) - llvm)
                                                          : INT_MAX;
    });
    const Engine& intel = engineNamed("igc");
    if (options.igcOpt != IgcOpt::Automatic || !intel.isInstalled())
        return *(options.igcOpt == IgcOpt::Intel ? intel : builtIn).optStandIn();
    QStringList known{"debugify", "check-debugify", "dce", "verify", protocol::kStripDebug};
    const auto isCovered = [&](const std::string& pass) {
        // Only the new pass manager has parameters and nesting.
        return schema::isBuiltInPass(pass) || known.contains(toQString(pass)) ||
               pass.find_first_of("(<") != std::string::npos;
    };
    if (!std::ranges::all_of(command.passes, isCovered))
        known << builtIn.passNames().value_or(QStringList());
    const auto isKnownPlatform = [](const std::string& option) {
        return !option.starts_with("-platform") ||
               std::ranges::count(schema::kPlatforms, option.substr(1), &schema::Platform::option) > 0;
    };
    const bool areBuiltInEnough = std::ranges::all_of(command.passes, isCovered) &&
                                  std::ranges::all_of(command.options, isKnownPlatform);
    return *(areBuiltInEnough ? builtIn : intel).optStandIn();
}

Result<Test> prepareTest(Input input, const JobOptions& options) {
    if (!hasRunLines(input))
        return fail({.cause = "this is no lit test: it has no RUN line",
                     .remedy = "Add one, such as `; RUN: opt -passes=sroa -S %s | FileCheck %s`.",
                     .place = input.place()});
    const int llvm = TRY(chooseLlvm(input, options));
    const Script script = TRY(readScript(input, llvm));
    Test test{.input = std::move(input),
              .options = options,
              .llvm = llvm,
              .engine = options.engine.isEmpty() ? TRY(findLlvmEngine(llvm)) : &engineNamed(options.engine),
              .whyUnsupported = script.whyUnsupported,
              .expectsFailure = script.expectsFailure};
    test.fileName = harmlessName(test.input);
    for (const RunLine& each : script.lines) {
        Test::Line line{each};
        if (Result<std::vector<Pipe>> pipes = line.disabled ? std::vector<Pipe>() : readPipes(line, test))
            line.pipes = *std::move(pipes);
        else
            line.refusal = Error{.cause = pipes.error().cause,
                                 .remedy = pipes.error().remedy,
                                 .place = test.input.place(line.line)};
        test.lines.push_back(std::move(line));
    }
    if (std::cmp_greater(options.runLine, test.lines.size()))
        return fail(QString("there is no RUN line %1").arg(options.runLine),
                    QString("They count from 1, and this test has %1.").arg(test.lines.size()));
    return test;
}

} // namespace irscope::lit
