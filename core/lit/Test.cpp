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
    return input.fileName().contains(harmless) ? input.fileName()
           : input.format == Format::Mir       ? "test.mir"
                                               : "test.ll";
}

/// After the line has been split into words, so that a path stays one word whatever it holds. `directory` is
/// where the command runs.
void substitutePaths(QString& word, const Test& test, const QString& directory) {
    static const QRegularExpression substitution(
        R"(%(?:[/:]?|/e)([sSptT])|%\{/?([sSptT]):(?:real|regex_replacement)\}|%basename_t|%\{(s:basename|t:stem|pathsep|fs-[\w-]+)\})");
    const QString up = QString("../").repeated(directory.isEmpty() ? 0 : directory.count(u'/') + 1);
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : substitution.globalMatch(word)) {
        const QString name = match.captured(match.lastCapturedIndex());
        result += word.mid(copied, match.capturedStart() - copied);
        result += name == "s"                  ? up + test.fileName
                  : name == "t"                ? up + test.fileName + ".tmp"
                  : name == "T"                ? up + u'.'
                  : name == "S" || name == "p" ? QFileInfo(test.input.path).absolutePath()
                  : name == "pathsep"          ? ":"
                  : name.startsWith("fs-")     ? "/"
                                               : test.fileName;
        copied = match.capturedEnd();
    }
    word = result.append(word.mid(copied)).replace(kEscapedPercent, u'%');
}

/// `directory` follows each `cd`, from line to line.
Result<std::vector<Pipe>> readPipes(const RunLine& line, const Test& test, QString& directory) {
    std::vector<Pipe> pipes = TRY(parseShell(line.command));
    for (Pipe& pipe : pipes)
        for (Command& command : pipe.commands) {
            command.directory = directory;
            for (QString& argument : command.arguments)
                substitutePaths(argument, test, directory);
            for (Redirection& redirection : command.redirections)
                substitutePaths(redirection.target, test, directory);
            TRY(checkHarmless(command));
            if (command.program == "cd")
                directory = QDir::cleanPath("/" + directory + u'/' + command.arguments.value(0)).mid(1);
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

Input testOf(const Job& job) {
    const std::vector<protocol::Ancestor>& ancestors = job.input.provenance.ancestors;
    if (!job.test || ancestors.empty())
        return job.input;
    return {.path = job.input.path,
            .format = ancestors.front().dialect == "mir" ? Format::Mir : Format::LlvmText,
            .bytes = ancestors.front().text};
}

Result<Test> prepareTest(Input input, const JobOptions& options) {
    if (!hasRunLines(input))
        return fail({.cause = "this is no lit test: it has no RUN line",
                     .remedy = "Add one, such as `; RUN: opt -passes=sroa -S %s | FileCheck %s`.",
                     .place = input.place()});
    const int llvm = TRY(chooseLlvm(input, options));
    const Script script = TRY(readScript(input, llvm));
    const Engine* engine =
        options.engine.isEmpty() ? TRY(findLlvmEngine(llvm)) : &engineNamed(options.engine);
    Test test{.input = std::move(input),
              .options = options,
              .llvm = llvm,
              .engine = engine,
              .whyUnsupported = script.whyUnsupported,
              .expectsFailure = script.expectsFailure};
    test.fileName = harmlessName(test.input);
    for (QString directory; const RunLine& each : script.lines) {
        Test::Line line{each};
        if (Result<std::vector<Pipe>> pipes =
                line.disabled ? std::vector<Pipe>() : readPipes(line, test, directory))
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
