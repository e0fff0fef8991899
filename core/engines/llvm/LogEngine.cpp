#include "core/engines/llvm/LogEngine.h"

#include "core/engines/Registry.h"
#include "core/engines/StockTools.h"
#include "core/engines/clang/Cc1.h"
#include "core/engines/imports/Log.h"
#include "core/engines/llvm/LlvmEngine.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kLlvmLogEngine = "llvm-log";

struct LoggedRun {
    protocol::Tool compiler;
    Exit exit;
    std::string log;
    std::string assembly;
};

Result<protocol::Tool> describeProgram(const QString& program, const Limits& limits) {
    static const QRegularExpression version(R"(version (\d\S*))");
    const Captured run =
        TRY(captureProgram({.program = program, .arguments = {"--version"}, .limits = limits}));
    return protocol::Tool{.name = "LLVM",
                          .version = version.match(toQString(run.output)).captured(1).toStdString()};
}

/// Before LLVM 16, the code generator does not know -print-changed.
QString optionForLog(const protocol::Tool& compiler) {
    return toQString(compiler.version).section(u'.', 0, 0).toInt() >= 16 ? "-print-changed"
                                                                         : "-print-after-all";
}

Result<LoggedRun> runClang(const Job& job, const std::stop_token& stop) {
    const Cc1Line line = Cc1Line(job.plan.cc1).without("-discard-value-names");
    const protocol::Tool compiler = TRY(describeProgram(line.program(), limitsOf(job.options, stop)));
    Cc1Run run = TRY(runCc1(
        job, line.with({job.generatesCode() ? "-S" : "-emit-llvm", "-mllvm", optionForLog(compiler)}), stop));
    return LoggedRun{.compiler = compiler,
                     .exit = run.exit,
                     .log = std::move(run.messages),
                     .assembly = std::move(run.output)};
}

/// A test's are those of its RUN line.
std::vector<ToolCall> callsToLog(const Job& job) {
    if (!job.test || job.test->calls.empty())
        return stockCallsFor(job, HeadersAt::Copy);
    std::vector<ToolCall> calls;
    for (const QStringList& words : job.test->calls)
        calls.push_back({.tool = words.front(), .arguments = words.mid(1)});
    if (job.input.format == Format::Mir)
        calls.front().arguments << "-x=mir";
    return calls;
}

/// -print-changed shows neither the machine code that llc reads, nor opt's passes for the legacy manager.
bool needsEveryDump(const Job& job, const ToolCall& call) {
    return job.test && (job.input.format == Format::Mir || (call.tool == "opt" && job.options.passes == ""));
}

Result<LoggedRun> runOptAndLlc(const Job& job, const std::stop_token& stop) {
    const ScratchFolder scratch;
    TRY(scratch.check());
    QString file = scratch.filePath("input");
    TRY(saveFile(file, job.input.bytes));
    const Limits limits = limitsOf(job.options, stop);
    LoggedRun run;
    for (ToolCall call : callsToLog(job)) {
        const QString program = call.isOfLlvm() ? TRY(compilerOf(job).findTool(call.tool)) : call.tool;
        if (call.tool == "opt" || call.tool == "llc") {
            run.compiler = TRY(describeProgram(program, limits));
            call.arguments << (needsEveryDump(job, call)
                                   ? QStringList{"-print-before-all", "-print-after-all"}
                                   : QStringList{optionForLog(run.compiler)});
        }
        const QString output = file + call.suffix();
        run.exit = TRY(runProgram({.program = program,
                                   .arguments = call.argumentsFor(std::exchange(file, output), output),
                                   .directory = scratch.path(),
                                   .output = call.tool == "sed" ? output : QString(),
                                   .errors = scratch.filePath("log"),
                                   .environment = job.options.environment,
                                   .confinedTo = job.test ? scratch.path() : QString(),
                                   .limits = limits}));
        if (!run.exit.succeeded())
            break;
    }
    run.log = contentOf(scratch.filePath("log"));
    run.assembly = contentOf(file);
    return run;
}

class LlvmLogEngine final : public Engine {
public:
    QString id() const override { return kLlvmLogEngine; }
    Capabilities capabilities() const override { return {}; }
    /// It is reached only through `recordThroughLog`.
    bool isListed() const override { return false; }

    Result<> plan(Job& /*job*/, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        return fail("the log is no compiler", "Name an LLVM with --engine, and add --through-log.");
    }

    Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) const override {
        return job.isBuild() ? translateSource(job, stop) : Ending();
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        LoggedRun run = TRY(job.isBuild() ? runClang(job, request.stop) : runOptAndLlc(job, request.stop));
        if (run.exit.kind == Exit::Kind::Cancelled)
            return Ending::of(run.exit);
        if (!contains(run.log, "*** IR Dump")) {
            const protocol::Rejected rejection{.cause = toBytes("the compiler gave no log, and " +
                                                                run.exit.describe() + ": " +
                                                                toQString(run.log).trimmed()),
                                               .remedy = "Correct the input or the options."};
            TRY(listener.onEvent(rejection));
            return fail(toError(rejection, job.input));
        }
        TRY(listener.onEvent(protocol::Described{.tools = {run.compiler}}));
        const auto namesOf = [&](const std::vector<std::string>& classes) {
            return llvmEngineFor({}).namesOfClasses(classes, limitsOf(job.options, request.stop));
        };
        Ending ending = TRY(importing::importLog(run.log, listener, request.stop, namesOf));
        if (run.exit.succeeded() && job.generatesCode())
            TRY(listener.onEvent(
                protocol::Listing{.kind = job.listings().front().kind, .text = std::move(run.assembly)}));
        // A crash is in the log, where it has got its step.
        if (run.exit.succeeded() || contains(run.log, "\nStack dump:") || contains(run.log, "\nLLVM ERROR:"))
            return ending;
        Ending death = Ending::of(run.exit);
        death.log.output = toQString(run.log).split(u'\n').filter("error: ").join(u'\n').toStdString();
        return death;
    }
};

} // namespace

std::unique_ptr<Engine> makeLlvmLogEngine() {
    return std::make_unique<LlvmLogEngine>();
}

Result<> recordThroughLog(Job& job, const QString& why) {
    const QString cause = "this is recorded through the compiler's log, because " + why + ". ";
    if (!job.options.skips.empty() || job.options.launchBound != 0 ||
        (job.isBuild() && (job.options.passes || job.options.verifyEach)) || needsIgcOpt(job))
        return fail(cause + "That cannot leave out passes, or run other ones",
                    "Leave out --skip, --passes, --launch-bound and --verify-each.");
    if (!job.isBuild() && (!compilerOf(job).stockToolsTakeInputOf(job)))
        return fail(cause + "That takes only LLVM IR that needs no library",
                    "Give the command of clang that compiles it.");
    job.plan.engine = kLlvmLogEngine;
    job.plan.reason += job.plan.reason.isEmpty() ? "through its log" : "; through its log";
    job.input.notes << u'T' + cause.mid(1) +
                           "So there are no times, remarks, exact modules or links from the assembly; passes "
                           "cannot be left out or bisected; and histories are inferred.";
    return {};
}

} // namespace irscope
