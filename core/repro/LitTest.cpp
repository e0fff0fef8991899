#include "core/repro/LitTest.h"

#include "core/engines/PlainCommand.h"
#include "core/engines/Registry.h"
#include "core/lit/Runner.h"
#include "core/repro/CheckLines.h"
#include "core/repro/PassPipeline.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::repro {
namespace {

/// An input may be a test itself, and must not bring its directives along.
std::string withoutCommentLines(std::string_view module) {
    std::string text;
    for (const std::string_view line : splitLines(module))
        if (!trimmed(line).starts_with(';'))
            text.append(line).push_back('\n');
    return text;
}

QString runLine(const Job& job) {
    const bool holdsInput = job.input.format == Format::LlvmText;
    std::vector<ToolCall> calls = stockCallsFor(job, HeadersAt::Copy);
    for (ToolCall& call : calls) {
        call.arguments.replaceInStrings("%", "%%");
        if (call.directory.isEmpty())
            call.arguments.replaceInStrings("-I include", "-I %S/include");
        else
            call.directory = "%S/" + call.directory.replace("%", "%%");
    }
    return "; RUN: " + joinCalls(
                           calls, holdsInput ? "%s" : "%S/" + job.input.path, job.options.environment,
                           [](const ToolCall& call) { return call.tool; }, "%t")
                           .simplified();
}

std::string assemble(const Job& job, const QString& title, const QString& command,
                     const QStringList& checks) {
    QString head = command + "\n\n; " +
                   title.simplified().remove(
                       QRegularExpression("(RUN|CHECK[-A-Z]*|REQUIRES|UNSUPPORTED|XFAIL|DEFINE):")) +
                   "\n\n";
    for (const QString& check : checks)
        head += "; " + check + u'\n';
    return head.toStdString() +
           (job.input.format == Format::LlvmText ? withoutCommentLines(job.input.bytes) : "");
}

/// The last pass of the job is the one that matters.
Job withoutThePass(Job job) {
    if (job.options.compilerOptions.removeIf(
            [](const QString& option) { return option.startsWith("-stop-after="); }) > 0)
        return job;
    const PassPipeline pipeline(job.options.passes.value_or(QString()));
    job.options.passes = pipeline.keeping([&](int pass) { return pass + 1 < pipeline.passes().size(); });
    job.plan.asIgcOpt = needsIgcOpt(job);
    return job;
}

/// Nothing if irscope cannot run it.
Result<std::optional<bool>> passes(const Job& job, std::string text, const std::stop_token& stop) {
    const std::optional<int> llvm = compilerOf(job).llvmVersion();
    const bool isAdded = compilerOf(job).capabilities().isAdded;
    const JobOptions options{.llvm = llvm,
                             .igcOpt = llvm || isAdded ? IgcOpt::BuiltIn : IgcOpt::Intel,
                             .engine = isAdded ? job.plan.compiler : QString()};
    const lit::Test test = TRY(lit::prepareTest({.path = kTestFile, .bytes = std::move(text)}, options));
    const lit::Verdict verdict = TRY(lit::runTest(test, stop)).verdict;
    return verdict == lit::Verdict::Unsupported ? std::nullopt
                                                : std::optional(verdict == lit::Verdict::Passed);
}

} // namespace

LitTest testOfFailure(const Recipe& recipe, const QString& title) {
    return {.text = assemble(recipe.job, title, runLine(recipe.job), {})};
}

LitTest testOfWrongCode(const Recipe& recipe, const QString& title) {
    return {.text = assemble(recipe.job, title,
                             runLine(recipe.job) + " > %t.ll\n; RUN: sh %S/" + kComparisonFile + " %s %t.ll",
                             {})};
}

Result<LitTest> testOfOutput(const Reproduction& reproduction, const std::string& before,
                             const QStringList& functions, const QString& title,
                             const std::stop_token& stop) {
    const Job& job = reproduction.recipe.job;
    const QStringList checks = checkLinesFor(before, reproduction.observation.output, functions);
    const auto textFor = [&](const Job& each) {
        return assemble(job, title, runLine(each) + (checks.empty() ? "" : " | FileCheck %s"), checks);
    };
    LitTest test{.text = textFor(job)};

    const std::optional<bool> withPass = TRY(passes(job, test.text, stop));
    if (!withPass)
        test.note = "test.ll was not run: its RUN line needs lit.";
    else if (!*withPass)
        test.note = "test.ll does not pass as it is: some of its CHECK lines need mending.";
    else if (TRY(passes(job, textFor(withoutThePass(job)), stop)) == true)
        test.note = "test.ll also passes without the pass, which changed nothing that it can check.";
    return test;
}

std::string litConfiguration(const Job& job, const RunInfo& run) {
    return QString(R"py(# Lets `lit test.ll` run in this folder.
import os
import shutil

import lit.formats

config.name = "reproducer"
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = os.environ["PATH"]
config.suffixes = [".ll"]
config.excludes = ["input.ll", "before.ll", "prepared.ll", "optimized.ll", "reduced.ll", "after.ll", "harness.ll", "dumps"]

alternatives: dict[str, list[str]] = {tool: [tool + "-%1", tool] for tool in ("clang", "opt", "llc", "llvm-as", "FileCheck")}
alternatives["igc_opt"] = ["igc_opt", "%2"]
for tool, names in alternatives.items():
    found: str = next((name for name in names if shutil.which(name)), tool)
    config.substitutions.append((r"(?<![-=\w])" + tool + r"(?![-\w])", found))
)py")
        .arg(llvmOfTools(job, run))
        .arg(optProgramOf(job))
        .toStdString();
}

} // namespace irscope::repro
