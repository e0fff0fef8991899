#include "core/repro/Script.h"

#include "core/engines/PlainCommand.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Program.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QDir>
#include <QElapsedTimer>

namespace irscope::repro {
namespace {

using Expected = Expectation::Kind;

const char* const kPrologue = R"sh(#
# usage: run.sh [INPUT]
# Exit status: 0 the same happens, 1 it does not, 2 a tool is missing.
# KEEP=FOLDER keeps the log and the output there. LIMIT=SECONDS changes the time limit.

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2

find_tool() {
    for name; do command -v "$name" && return; done
    echo "run.sh: cannot find $1" >&2
    return 1
}
)sh";

const char* const kWorkFolder = R"sh(
work=${KEEP:-$(mktemp -d)} && mkdir -p -- "$work" && work=$(CDPATH='' cd -- "$work" && pwd) || exit 2
[ -n "$KEEP" ] || trap 'rm -rf -- "$work"' EXIT
trap 'exit 2' HUP INT TERM
)sh";

/// Under `timeout`, a hang gets an abort, at which LLVM names the pass that is running.
const char* const kRun = R"sh(
run() { "$timeout" --foreground --signal=ABRT --kill-after=1 "$limit" "$@"; }
)sh";

const char* const kPlacesInIgc = R"sh(
# ocloc names no pass. Its backtrace tells places apart on one build of IGC, and its last dump on any.
frames() { grep -o 'libigc[^(]*(+0x[0-9a-f]*' log | head -n 2 | sed 's/.*+//' | tr '\n' ' '; }
last_dump() {
    for dump in dumps/*_[0-9][0-9][0-9][0-9]_*.ll; do [ ! -f "$dump" ] || echo "$dump"; done |
        tail -n 1 | sed 's/^[^_]*_[^_]*_[0-9]*_//'
}
)sh";

QString variableOf(const ToolCall& call) {
    return QString(call.tool).replace(u'-', u'_');
}

QString findTools(const std::vector<ToolCall>& calls, const Job& job, const RunInfo& run) {
    QStringList lines{"timeout=$(find_tool timeout) || exit 2"};
    for (const ToolCall& call : calls) {
        const QString names = call.isOfLlvm() ? QString("%1-%2 %1").arg(call.tool).arg(llvmOfTools(job, run))
                              : call.tool == "igc_opt" ? "igc_opt " + optProgramOf(job)
                                                       : call.tool;
        const QString own = call.path.isEmpty() ? QString() : shellQuoted(call.path) + u' ';
        lines << variableOf(call) + "=$(find_tool " + own + names + ") || exit 2";
        if (call.tool == "ocloc")
            lines << "stdbuf=$(find_tool stdbuf) || exit 2";
        if (call.tool == "igc_opt")
            lines << R"(echo "run.sh: no stock tool can run these passes, so this uses $igc_opt" >&2)";
    }
    lines.removeDuplicates();
    return lines.join(u'\n') + u'\n';
}

QString compileFunction(const std::vector<ToolCall>& calls, const Job& job, const Expectation& expectation) {
    QStringList commands;
    QString input = job.input.path;
    for (const ToolCall& call : calls) {
        const QString output =
            &call == &calls.back() ? "output" : QString("stage%1").arg(commands.size() + 1) + call.suffix();
        // Into a file, ocloc would print nothing before it dies.
        commands << QString(call.tool == "ocloc" ? R"(run "$stdbuf" -o0 "$)" : R"(run "$)") +
                        variableOf(call) + "\" " + shellQuoted(call.argumentsFor(input, output)) +
                        (call.tool == "sed" ? " >" + output : QString());
        if (!call.directory.isEmpty())
            commands.back() = "(cd " + shellQuoted(call.directory) + " && " + commands.back() + u')';
        input = output;
    }
    QString text = "\ncompile() (\n";
    if (expectation.memoryLimitMb > 0)
        text += QString("    ulimit -d %1\n").arg(qint64{expectation.memoryLimitMb} * 1024);
    QStringList variables = job.options.environment;
    const bool needsAssembly = calls.back().tool == "ocloc" && (expectation.kind == Expected::Anything ||
                                                                expectation.kind >= Expected::SameOutput);
    if (needsAssembly) {
        variables << (job.plan.vectorCompiler ? "IGC_ShaderDumpEnable=1" : "IGC_EnableVISAOutput=1");
        commands << "cat dumps/*.asm >output";
    }
    if (calls.back().tool == "ocloc")
        text += "    rm -rf dumps && mkdir dumps && export IGC_DumpToCustomDir=\"$work/dumps\"\n";
    if (!variables.empty())
        text += "    export " + shellQuoted(variables) + u'\n';
    return text + "    " + commands.join(" &&\n        ") + "\n) >log 2>&1\n";
}

QString samePlaceInIgc(const Expectation& expectation) {
    const QString sameDump = "[ \"$(last_dump)\" = " + shellQuoted(expectation.lastDump.value_or("")) + " ]";
    if (expectation.frames.isEmpty())
        return expectation.lastDump ? sameDump : QString();
    QString sameFrames = "[ \"$(frames)\" = " + shellQuoted(expectation.frames) + " ]";
    if (!expectation.lastDump)
        return sameFrames;
    return "if [ \"$(wc -c <\"$(grep -o -m 1 '/[^ ]*libigc[^(]*' log)\")\" = " +
           QString::number(expectation.librarySize) + " ]; then\n            " + sameFrames +
           "\n        else\n            (export IGC_ShaderDumpEnableAll=1 && compile)\n            " +
           sameDump + "\n        fi";
}

QString conditionOf(const Expectation& expectation, const QString& input, bool usesOcloc) {
    QStringList conditions;
    switch (expectation.kind) {
    case Expected::Anything: conditions << "true"; break;
    case Expected::Crash: conditions << R"([ "$status" -gt 128 ] && [ "$status" -ne 137 ])"; break;
    case Expected::Hang: conditions << R"({ [ "$status" -eq 124 ] || [ "$status" -eq 137 ]; })"; break;
    case Expected::Error: break;
    case Expected::SameOutput:
        conditions << R"([ "$status" -eq 0 ])"
                   << QString(usesOcloc ? R"(sed 's://.*::' output | cmp -s - "$here/%1")"
                                        : R"(cmp -s output "$here/%1")")
                          .arg(kExpectedFile);
        break;
    case Expected::TestFails:
        conditions << R"([ "$status" -eq 0 ])" << conditionThatTestFails(expectation.testCommand);
        break;
    case Expected::WrongCode:
        conditions << R"([ "$status" -eq 0 ])"
                   << QString(R"({ sh "$here/%1" %2 output >>log 2>&1; compared=$?; })")
                          .arg(kComparisonFile, shellQuoted(input))
                   << R"({ [ "$compared" -ne 2 ] || { tail -n 1 log >&2; exit 2; }; })"
                   << R"([ "$compared" -eq 1 ])"
                   << "cat log";
        break;
    }
    if (expectation.status)
        conditions << QString(R"([ "$status" -eq %1 ])").arg(*expectation.status);
    for (const QString& pattern : expectation.patterns)
        conditions << "grep -Eq -e " + shellQuoted(pattern) + " log";
    conditions << samePlaceInIgc(expectation);
    conditions.removeAll(QString());
    return conditions.join(" &&\n        ");
}

} // namespace

QString withPlaceholderAsArgument(QString command) {
    for (const char* placeholder : {"'{}'", "\"{}\"", "{}"})
        command.replace(placeholder, "\"$1\"");
    return command;
}

QString conditionThatTestFails(const QString& command) {
    return "{ sh -c " + shellQuoted(withPlaceholderAsArgument(command)) +
           R"sh( sh "$work/output" >>log 2>&1; tested=$?; } &&
        case $tested in
        0) false ;;
        126 | 127) echo "run.sh: the shell cannot run the test in $work: $(tail -n 1 log)" >&2; exit 2 ;;
        esac)sh";
}

QString scriptFor(const Recipe& recipe, const Expectation& expectation, const RunInfo& run,
                  const QString& title) {
    const Job& job = recipe.job;
    const std::vector<ToolCall> calls = stockCallsFor(job, HeadersAt::Copy);
    const bool usesOcloc = calls.back().tool == "ocloc";
    const bool observes = expectation.kind == Expected::Anything;

    QString text = "#!/bin/sh\n# " + title.simplified() + u'\n' + kPrologue + findTools(calls, job, run);
    text += "\ninput=${1:-$here/" + job.input.path + "}\nlimit=${LIMIT:-" +
            QString::number(expectation.timeLimitSeconds) + "}\n" + kWorkFolder;
    text += R"(cp -- "$input" "$work/)" + job.input.path + "\" || exit 1\n";
    if (!job.input.headers.empty())
        text += "cp -R -- \"$here/include\" \"$work\"\n";
    text += "cd -- \"$work\" || exit 2\nexport LC_ALL=C LLVM_DISABLE_SYMBOLIZATION=1\n";
    if (expectation.lastDump && expectation.frames.isEmpty())
        text += "export IGC_ShaderDumpEnableAll=1\n";
    text += kRun + compileFunction(calls, job, expectation);
    if (usesOcloc && (observes || expectation.lastDump || !expectation.frames.isEmpty()))
        text += kPlacesInIgc;
    text += "\nis_the_same() {\n    " + conditionOf(expectation, job.input.path, usesOcloc) +
            "\n}\n\ncompile 2>>log\nstatus=$?\necho \"$status\" >status\n";
    if (usesOcloc && observes)
        text += "frames >frames\nlast_dump >last-dump\n";
    return text + R"sh(head -n 40 log
if is_the_same; then
    echo "run.sh: reproduced"
else
    echo "run.sh: not reproduced; the tools ended with status $status"
    exit 1
fi
)sh";
}

Result<> writeScript(const Recipe& recipe, const Expectation& expectation, const RunInfo& run,
                     const QString& title, const QString& folder) {
    TRY(writeInput(recipe.job.input, folder));
    std::vector<protocol::File> files = expectation.files;
    files.push_back({.name = kScriptFile, .bytes = scriptFor(recipe, expectation, run, title).toStdString()});
    for (const protocol::File& file : files) {
        const QString path = QDir(folder).filePath(toQString(file.name));
        TRY(path.endsWith(".sh") ? saveScript(path, file.bytes) : saveFile(path, file.bytes));
    }
    return {};
}

QString pathForScripts() {
    QStringList folders{qEnvironmentVariable("PATH"), QCoreApplication::applicationDirPath()};
    folders << llvmToolFolders().values();
    return "PATH=" + folders.join(u':');
}

Result<Observation> runScript(const QString& folder, const std::stop_token& stop,
                              const QStringList& environment) {
    const ScratchFolder work;
    TRY(work.check());
    QElapsedTimer clock;
    clock.start();
    const Exit exit = TRY(runProgram({.program = "/bin/sh",
                                      .arguments = {QDir(folder).absoluteFilePath(kScriptFile)},
                                      .directory = work.path(),
                                      .errors = work.filePath("messages"),
                                      .environment = QStringList{pathForScripts(), "KEEP=" + work.path(),
                                                                 "TMPDIR=" + work.path(), "LIMIT="} +
                                                     environment,
                                      .limits = {.stop = stop}})); // the script has the job's limits
    if (exit.kind == Exit::Kind::Cancelled)
        return fail("cancelled");
    if (exit.wasStopped())
        return fail("the reproducer was " + exit.describe());
    const auto read = [&](const char* name) { return toQString(contentOf(work.filePath(name))); };
    return Observation{.verdict = exit.code,
                       .status = read("status").toInt(),
                       .seconds = static_cast<double>(clock.elapsed()) / 1000,
                       .log = read("log"),
                       .messages = read("messages").trimmed(),
                       .output = contentOf(work.filePath("output")),
                       .frames = read("frames"),
                       .lastDump = read("last-dump").trimmed()};
}

} // namespace irscope::repro
