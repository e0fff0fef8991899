#include "core/repro/Report.h"

#include "core/engines/PlainCommand.h"
#include "core/engines/clang/Build.h"
#include "core/job/IrFacts.h"
#include "core/protocol/BuildId.h"
#include "core/repro/Markdown.h"
#include "core/repro/ModuleText.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QDir>
#include <QRegularExpression>
#include <QSysInfo>

namespace irscope::repro {
namespace {

constexpr const char* kWrongCodeAfter = "Wrong code after";

QString kindOf(Status status) {
    switch (status) {
    case Status::Crashed: return "Crash in";
    case Status::Timeout: return "Hang in";
    case Status::InvalidIr: return "Invalid code after";
    case Status::Error: return "Error in";
    default: return "Output of";
    }
}

QString tripleAt(const Trace& trace, int step) {
    const Change* header = trace.timeline().versionAt(PartKind::Header, {}, step);
    return header != nullptr ? scanIr(trace.text(*header).value_or("")).triple : trace.job().plan.triple;
}

QStringList factsOf(const Trace& trace, int step) {
    const Job& job = trace.job();
    const Pass& pass = trace.timeline().passOf(step);
    QStringList tools;
    QString buildId = "not recorded";
    for (const protocol::Tool& tool : trace.run().tools) {
        if (tool.name.starts_with(protocol::kBuildIdOf))
            buildId = code(toQString(tool.version)) + ", of " +
                      code(toQString(textAfter(tool.name, protocol::kBuildIdOf)));
        else
            tools << code(toQString(tool.name + ' ' + tool.version));
    }
    QStringList options{u'-' + job.level(), joinOptions(job.options.compilerOptions)};
    if (job.options.passes)
        options << "--passes " + shellQuoted(*job.options.passes);
    for (const QString& macro : job.options.macros)
        options << shellQuoted("-D" + macro);
    for (const QString& skip : job.options.skips)
        options << "--skip " + shellQuoted(skip);

    QStringList facts{"Versions: " + tools.join(", ") + ", recorded with irscope " IRSCOPE_VERSION,
                      "Build id: " + buildId,
                      "System: " + QSysInfo::prettyProductName() + ", " + QSysInfo::currentCpuArchitecture(),
                      "Device: " + (job.plan.target.vendor != nullptr ? code(job.plan.target.toString())
                                                                      : "none, the optimiser alone"),
                      "Options: " + code(options.join(u' '))};
    if (job.isBuild())
        facts << "Command: " + code(shellQuoted(commandOf(job).words));
    if (job.plan.guessedDevice)
        facts << "The device is irscope's guess, since nothing named one.";
    if (const QString triple = tripleAt(trace, step); !triple.isEmpty())
        facts << "Triple: " + code(triple);
    if (!job.options.environment.empty())
        facts << "Variables: " + code(job.options.environment.join(u' '));
    facts << "Pass: " + code(pass.key()) +
                 (pass.name != pass.key() ? " (" + code(pass.name) + ')' : QString()) + ", in the stage " +
                 code(pass.stage) + (pass.builtIn ? "; built into irscope, and not the compiler's own" : "");
    if (const Unit& unit = trace.timeline().unitOf(step); !unit.functions.empty())
        facts << "Function: " + code(unit.name());
    return facts;
}

QString commandFor(const Recipe& recipe, const RunInfo& run) {
    Job job = recipe.job;
    job.options.skips.clear();
    return plainCommand(job, run, HeadersAt::Copy)
        .replace(QRegularExpression(R"(\birscope-opt-\w+)"), "igc_opt");
}

QString expectedAndActual(const Trace& trace, const ReportFacts& facts, const protocol::StepLog& log) {
    const Step& step = trace.timeline().steps()[facts.step];
    if (!facts.wrongCode.isEmpty())
        return facts.wrongCode;
    if (facts.expectation.kind == Expectation::Kind::TestFails)
        return "## Expected\n\nThis test of the output passes:\n\n" +
               block(facts.expectation.testCommand, "sh") + "\n\n## Actual\n\nIt fails.";
    if (!step.failed())
        return "## Expected\n\n_Say here what the pass should have done._\n\n## Actual\n\n" +
               (step.changed() ? QString("It changes the number of instructions by %1.").arg(step.delta)
                               : "It changes nothing.") +
               " `test.ll` checks the result, and `expected.txt` is the command's output.";
    QString text = QString("## Expected\n\n") +
                   (step.status == Status::InvalidIr
                        ? "The pass leaves valid code."
                        : "The input compiles, or is refused with a message that says why.") +
                   "\n\n## Actual\n\n" + block(toQString(log.failure));
    if (!trimmed(log.output).empty())
        text += "\n\nThe compiler printed:\n\n" +
                block(toQString(log.output).trimmed().section(u'\n', -kMaxQuotedLines));
    if (!log.backtrace.empty()) {
        // The frames below the compiler's are the recorder's.
        static const QRegularExpression own(R"(^#.* in irscope-worker.*\n)",
                                            QRegularExpression::MultilineOption);
        text += "\n\nBacktrace:\n\n" + block(toQString(log.backtrace).remove(own));
    }
    return text;
}

} // namespace

QString headlineOf(const Trace& trace, int step, bool isWrongCode) {
    return (isWrongCode ? kWrongCodeAfter : kindOf(trace.timeline().steps()[step].status)) + u' ' +
           describeStep(trace.timeline(), step);
}

QString withoutPrivatePaths(QString text, const Job& job) {
    QStringList folders{QFileInfo(job.input.path).isAbsolute() ? QFileInfo(job.input.path).path() : QString(),
                        job.directory};
    std::ranges::sort(folders, std::greater(), &QString::size);
    const auto asFolder = [](const QString& path) {
        return QRegularExpression(QRegularExpression::escape(path) + R"((?![\w.-]))");
    };
    for (const QString& folder : folders)
        if (folder.size() > 1)
            text.replace(asFolder(folder), ".");
    if (QDir::homePath().size() > 1)
        text.replace(asFolder(QDir::homePath()), "~");
    static const QRegularExpression home(R"(/(home|Users)/[^/\s"'`]+)");
    static const QRegularExpression scratch(R"(/[^\s"'`]*irscope-\w{6}\b)");
    text.replace(home, "~").replace(scratch, ".");
    if (const QString user = qEnvironmentVariable("USER"); !user.isEmpty())
        text.replace(asFolder(u'/' + user), "/user");
    return text;
}

Result<QString> reportFor(const Trace& trace, const ReportFacts& facts) {
    const protocol::StepLog log = TRY(trace.log(facts.step));
    QStringList parts{"# " +
                          (facts.wrongCode.isEmpty() ? kindOf(trace.timeline().steps()[facts.step].status)
                                                     : kWrongCodeAfter) +
                          u' ' + code(describeStep(trace.timeline(), facts.step)),
                      "- " + factsOf(trace, facts.step).join("\n- "),
                      "## To reproduce",
                      "Run `./run.sh`, or by hand, " + describe(facts.recipe.scope) + u':',
                      block(commandFor(facts.recipe, trace.run()), "sh"),
                      facts.verdict};
    if (facts.igcOpt)
        parts << (!facts.igcOptRepeatsIt ? "This runs the pass alone. That was not tried here:"
                  : *facts.igcOptRepeatsIt
                      ? "The pass alone does the same:"
                      : "This runs the pass alone. That was tried, and did not do the same:")
              << block(commandFor(*facts.igcOpt, trace.run()), "sh");
    parts << facts.notes;
    if (const Input& input = facts.recipe.job.input; input.isText() &&
                                                     countLines(input.bytes) <= kMaxQuotedLines / 2 &&
                                                     splitLines(input.bytes).size() <= kMaxQuotedLines)
        parts << code(input.path) + u':' << block(toQString(input.bytes), input.isLlvm() ? "llvm" : "");
    parts << expectedAndActual(trace, facts, log);

    QStringList files;
    for (const QString& file : facts.files)
        files << code(file);
    parts << "## Files" << files.join(", ");
    return withoutPrivatePaths(parts.join("\n\n") + u'\n', trace.job());
}

} // namespace irscope::repro
