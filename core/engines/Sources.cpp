#include "core/engines/Sources.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/JobRequest.h"
#include "core/engines/StockTools.h"
#include "core/engines/imports/Dumps.h"
#include "core/engines/imports/Log.h"
#include "core/job/Spirv.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Program.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QStandardPaths>

namespace irscope {
namespace {

using protocol::PartKind;
using protocol::Status;
using protocol::UnitKind;

/// The oldest LLVM that IGC is built on writes bitcode that all its builds read.
constexpr int kLlvmOfIgc = 14;

std::string sourceTextOf(const Input& input) {
    return input.isSpirv()  ? readSpirv(input).value_or(SpirvModule()).text
           : input.isText() ? input.bytes
                            : "";
}

/// For an input that no compiler gets to see. It is shown as text, with the failure as a step.
Result<Ending> showFailure(const Input& input, const std::string& step, const Ending& failure,
                           const Listener& listener) {
    if (failure.kind == Ending::Kind::Cancelled)
        return failure;
    const protocol::Change source{
        .kind = PartKind::Source, .name = toBytes(input.fileName()), .text = sourceTextOf(input)};
    for (protocol::Event& event : std::vector<protocol::Event>{
             protocol::PassDeclared{
                 .stage = "Input", .name = "Input", .argument = "input", .unitKind = UnitKind::None},
             protocol::StepStarted{.pass = 0}, protocol::StepFinished{.changes = {source}},
             protocol::PassDeclared{.stage = "Input", .name = step, .unitKind = UnitKind::None},
             protocol::StepStarted{.pass = 1},
             protocol::StepFinished{.status = failure.status, .log = failure.log}})
        TRY(listener.onEvent(std::move(event)));
    return Ending();
}

Result<Ending> showObstacle(const Input& input, const std::string& step, const QString& obstacle,
                            const Listener& listener) {
    return showFailure(
        input, step,
        {.kind = Ending::Kind::Died, .status = Status::Error, .log = {.failure = obstacle.toStdString()}},
        listener);
}

Result<Ending> runInWorker(const Job& job, const RecordingOptions& options, const Listener& listener) {
    protocol::Request request =
        TRY(requestFor(job, options.omission ? protocol::Task::Compile : protocol::Task::Record));
    if (const Ending ending = TRY(runFrontEnd(job, request, options.stop)); ending.kind != Ending::Kind::Done)
        return showFailure(job.input, request.frontEnd, ending, listener);
    request.omission = options.omission.value_or(protocol::Omission());
    request.exhaustive = options.exhaustive;

    // A test may well be about input that its tool refuses.
    std::optional<Error> refusal;
    bool hasSteps = false;
    const auto onEvent = [&](protocol::Event&& event) -> Result<> {
        hasSteps |= std::holds_alternative<protocol::PassDeclared>(event);
        if (const auto* rejection = std::get_if<protocol::Rejected>(&event);
            rejection != nullptr && job.test && !hasSteps)
            return fail(refusal.emplace(toError(*rejection, job.input)));
        return listener.onEvent(std::move(event));
    };
    Result<Ending> ending =
        runWorker(TRY(findEngine(job.llvm)), std::move(request), processOptionsFor(job, options.stop),
                  {.onEvent = onEvent, .onTick = listener.onTick});
    return refusal ? showObstacle(job.input, "RUN line", toString(*refusal).trimmed(), listener) : ending;
}

Result<Ending> importFolder(const Job& job, const QString& path, importing::DumpsOptions options,
                            const Listener& listener) {
    const importing::DumpFolder folder =
        TRY(importing::DumpFolder::open(path, job.origin == Origin::Dumps ? job.options.program : ""));
    options.sourceName = toBytes(job.input.fileName());
    options.source = job.input.isLlvm() ? "" : sourceTextOf(job.input);
    return importDumps(folder, listener, options);
}

Result<Ending> runOcloc(const Job& job, const std::stop_token& stop, const Listener& listener) {
    const ScratchFolder folder;
    TRY(folder.check());
    const QString ocloc = job.options.ocloc.isEmpty() ? "ocloc" : job.options.ocloc;
    const auto run = [&](const QString& program, const QStringList& arguments, const QString& below = {}) {
        return runProgram({.program = program,
                           .arguments = arguments,
                           .directory = folder.filePath(below),
                           .output = folder.filePath("messages"),
                           .errors = folder.filePath("messages"),
                           .environment = job.options.environment +
                                          QStringList{"IGC_ShaderDumpEnableAll=1",
                                                      "IGC_DumpToCustomDir=" + folder.filePath("dumps")},
                           .limits = limitsOf(job.options, stop)});
    };
    TRY(run(ocloc, {"query", "OCL_DRIVER_VERSION"}));
    const std::string version =
        toQString(contentOf(folder.filePath("OCL_DRIVER_VERSION"))).remove(QChar(0)).trimmed().toStdString();
    TRY(listener.onEvent(
        protocol::Described{.tools = {{.name = "ocloc", .version = version},
                                      {.name = "LLVM", .version = std::to_string(kLlvmOfIgc)}}}));
    QFile::remove(folder.filePath("messages"));
    QDir(folder.path()).mkdir("dumps");

    Input input = job.input;
    input.path = input.format == Format::OpenClC ? "input.cl" : "input";
    TRY(writeInput(input, folder.path()));
    Exit exit;
    for (const ToolCall& call : stockCallsFor(job, HeadersAt::Copy)) {
        const QString program = call.tool == "ocloc" ? ocloc
                                : call.tool == "llc" ? TRY(findFrontEnd(job))
                                : call.isOfLlvm()    ? TRY(findLlvmTool(call.tool, kLlvmOfIgc))
                                                     : call.tool;
        const QString output = input.path + call.suffix();
        exit =
            TRY(run(program, call.argumentsFor(std::exchange(input.path, output), output), call.directory));
        if (!exit.succeeded())
            break;
    }
    if (exit.kind == Exit::Kind::Cancelled)
        return Ending{.kind = Ending::Kind::Cancelled};

    const std::string output = contentOf(folder.filePath("messages"));
    const bool hasDumps = !QDir(folder.filePath("dumps")).entryList({"*.ll", "*.spv"}).empty();
    if (!hasDumps && exit.wasStopped())
        return showFailure(job.input, "ocloc", Ending::of(exit, "ocloc"), listener);
    if (!hasDumps)
        return fail(ocloc + " made no dumps, and " + exit.describe() + ": " + toQString(output).trimmed(),
                    "Check the input, the device, and that this is Intel's ocloc.");
    Ending death = Ending::of(exit, "ocloc");
    death.log.output = output;
    importing::DumpsOptions options{.stop = stop};
    options.ending.emplace(exit.succeeded() ? std::nullopt : std::optional(death));
    return importFolder(job, folder.filePath("dumps"), options, listener);
}

std::vector<std::string> namesOfPasses(int llvm, const Limits& limits,
                                       const std::vector<std::string>& classes) {
    const Result<Engine> engine = findEngine(std::max(llvm, 1));
    const protocol::Request request{.task = protocol::Task::ListPasses, .options = classes};
    return engine ? ask<protocol::PassesListed>(*engine, request, {}, limits)
                        .value_or(protocol::PassesListed())
                        .names
                  : std::vector<std::string>();
}

} // namespace

Result<Ending> showFailedPreprocessor(const Job& job, const Ending& failure, const Listener& listener) {
    return showFailure(job.input, "Preprocessor", failure, listener);
}

Result<Ending> produceEvents(const Job& job, const RecordingOptions& options, const Listener& listener) {
    if (job.test && !job.test->obstacle.isEmpty())
        return showObstacle(job.input, "RUN line", job.test->obstacle, listener);
    if (job.isShader)
        return showObstacle(job.input, "Read SPIR-V",
                            "this is a shader, as for Vulkan. These compilers take only kernel SPIR-V, as "
                            "for OpenCL and SYCL",
                            listener);
    switch (job.origin) {
    case Origin::Worker: break;
    case Origin::Ocloc: return runOcloc(job, options.stop, listener);
    case Origin::Dumps:
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "IGC's", .version = "dumps"}}}));
        return importFolder(job, job.dumps, {.stop = options.stop}, listener);
    case Origin::Log:
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "LLVM's", .version = "log"}}}));
        return importing::importLog(
            job.input.bytes, listener, options.stop,
            std::bind_front(namesOfPasses, job.llvm, limitsOf(job.options, options.stop)));
    }
    return runInWorker(job, options, listener);
}

Result<Job> throughOcloc(Job job) {
    const QString given = job.options.ocloc;
    const QString program = given.contains(u'/')
                                ? QFileInfo(given).absoluteFilePath()
                                : QStandardPaths::findExecutable(given.isEmpty() ? "ocloc" : given);
    if (!QFileInfo(program).isFile() || !QFileInfo(program).isExecutable())
        return fail("cannot run " + (given.isEmpty() ? "ocloc" : given),
                    "Give --ocloc the path of the program itself.");
    if (job.options.passes || !job.options.skips.empty() || job.options.verifyEach || !job.options.codegen)
        return fail("through ocloc's dumps, only the whole pipeline can be recorded",
                    "Leave out --passes, --skip, --verify-each and --no-codegen.");
    job.origin = Origin::Ocloc;
    job.options.ocloc = given.isEmpty() ? given : program;
    job.reason += "; through the dumps of " + program;
    job.input.notes << (given.isEmpty()
                            ? "This IGC cannot be hosted, so the run is recorded through its dumps."
                            : "The run is recorded through ocloc's dumps.") +
                           QString(" Dumping can change the generated code.");
    return job;
}

} // namespace irscope
