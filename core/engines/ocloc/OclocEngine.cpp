#include "core/engines/ocloc/OclocEngine.h"

#include "core/engines/Registry.h"
#include "core/engines/StockTools.h"
#include "core/engines/imports/DumpedKernels.h"
#include "core/engines/imports/Dumps.h"
#include "core/engines/imports/Finalizer.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace irscope {
namespace {

constexpr const char* kOclocKey = "intel/ocloc";

/// The oldest LLVM that IGC is built on writes bitcode that all its builds read.
constexpr int kLlvmOfIgc = 14;

/// Runs ocloc, and the tools that prepare its input, in a folder of their own.
class DumpingRun {
public:
    /// `variables` say what to dump.
    DumpingRun(const Job& job, QStringList variables, const std::stop_token& stop)
        : job_(job), variables_(std::move(variables)), limits_(limitsOf(job.options, stop)) {}

    QString ocloc() const { return job_.options.ocloc.isEmpty() ? "ocloc" : job_.options.ocloc; }

    Result<std::string> driverVersion() const {
        TRY(run(ocloc(), {"query", "OCL_DRIVER_VERSION"}));
        QFile::remove(folder.filePath("messages"));
        return toQString(contentOf(folder.filePath("OCL_DRIVER_VERSION")))
            .remove(QChar(0))
            .trimmed()
            .toStdString();
    }

    Result<Exit> compile() const {
        TRY(folder.check());
        QDir(folder.path()).mkdir("dumps");
        Input input = job_.input;
        input.path = input.format == Format::OpenClC ? "input.cl" : "input";
        TRY(writeInput(input, folder.path()));
        Exit exit;
        for (const ToolCall& call : stockCallsFor(job_, HeadersAt::Copy)) {
            const QString program = call.tool == "ocloc" ? ocloc()
                                    : call.tool == "llc" ? TRY(findSpirvBackEnd())
                                    : call.isOfLlvm()    ? TRY(findLlvmTool(call.tool, kLlvmOfIgc))
                                                         : call.tool;
            const QString output = input.path + call.suffix();
            exit = TRY(
                run(program, call.argumentsFor(std::exchange(input.path, output), output), call.directory));
            if (!exit.succeeded())
                break;
        }
        return exit;
    }

    ScratchFolder folder;

private:
    Result<Exit> run(const QString& program, const QStringList& arguments, const QString& below = {}) const {
        TRY(folder.check());
        return runProgram({.program = program,
                           .arguments = arguments,
                           .directory = folder.filePath(below),
                           .output = folder.filePath("messages"),
                           .errors = folder.filePath("messages"),
                           .environment = job_.options.environment + variables_ +
                                          QStringList{"IGC_DumpToCustomDir=" + folder.filePath("dumps")},
                           .limits = limits_});
    }

    const Job& job_;
    QStringList variables_;
    Limits limits_;
};

Result<Ending> runOcloc(const Job& job, const std::stop_token& stop, const Listener& listener) {
    const DumpingRun run(job, {"IGC_ShaderDumpEnableAll=1"}, stop);
    const ScratchFolder& folder = run.folder;
    const QString ocloc = run.ocloc();
    std::string version = TRY(run.driverVersion());
    TRY(listener.onEvent(
        protocol::Described{.tools = {{.name = "ocloc", .version = std::move(version)},
                                      {.name = "LLVM", .version = std::to_string(kLlvmOfIgc)}}}));
    const Exit exit = TRY(run.compile());
    if (exit.kind == Exit::Kind::Cancelled)
        return Ending{.kind = Ending::Kind::Cancelled};

    const std::string output = contentOf(folder.filePath("messages"));
    const bool hasDumps = !QDir(folder.filePath("dumps")).entryList({"*.ll", "*.spv"}).empty();
    if (!hasDumps && exit.wasStopped())
        return Ending::of(exit, "ocloc");
    if (!hasDumps)
        return fail(ocloc + " made no dumps, and " + exit.describe() + ": " + toQString(output).trimmed(),
                    "Check the input, the device, and that this is Intel's ocloc.");
    Ending death = Ending::of(exit, "ocloc");
    death.log.output = output;
    importing::DumpsOptions options{.stop = stop};
    options.ending.emplace(exit.succeeded() ? std::nullopt : std::optional(death));
    return importDumps(TRY(importing::DumpFolder::open(folder.filePath("dumps"), {})), job.input, listener,
                       options);
}

/// The hosted engine plans its jobs, and hands them over with `throughOcloc`.
class OclocEngine final : public Engine {
public:
    QString id() const override { return kOclocEngine; }
    Capabilities capabilities() const override { return {.deletesEmittedIr = true, .hasFinalizer = true}; }

    Result<> plan(Job& job, const IrFacts& facts, const Limits& limits) const override {
        job.plan.compiler = "igc";
        return compilerOf(job).plan(job, facts, limits);
    }

    Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) const override {
        return compilerOf(job).gatherHeaders(job, stop);
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        return runOcloc(job, request.stop, listener);
    }

    Result<> runFinalizer(const Job& job, const QStringList& kernels, const Listener& listener,
                          const std::stop_token& stop) const override {
        if (!job.options.skips.empty())
            return fail("the finalizer's steps come from ocloc, which cannot leave out passes",
                        "Run the job without --skip.");
        QString dumping = importing::kFinalizerDumps;
        for (const QString& own : job.options.environment.filter("IGC_VISAOptions="))
            dumping += u' ' + own.section(u'=', 1);
        const DumpingRun run(job, {"IGC_ShaderDumpEnable=1", dumping}, stop);
        if (const Exit exit = TRY(run.compile()); !exit.succeeded())
            return fail("ocloc " + exit.describe() + ": " +
                        toQString(contentOf(run.folder.filePath("messages"))).trimmed());
        // Older finalizers dump into the folder that they run in.
        return importing::sendListings(TRY(importing::DumpFolder::open(run.folder.path(), {})), kernels,
                                       listener);
    }
};

} // namespace

std::unique_ptr<Engine> makeOclocEngine() {
    return std::make_unique<OclocEngine>();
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
    job.plan.engine = kOclocEngine;
    job.options.ocloc = given.isEmpty() ? given : program;
    job.plan.reason += "; through the dumps of " + program;
    job.input.notes << (given.isEmpty()
                            ? "This IGC cannot be hosted, so the run is recorded through its dumps."
                            : "The run is recorded through ocloc's dumps.") +
                           QString(" Dumping can change the generated code.");
    return job;
}

QString preferredOcloc() {
    return QSettings("irscope", "irscope").value(kOclocKey).toString();
}

void preferOcloc(const QString& path) {
    QSettings("irscope", "irscope").setValue(kOclocKey, path);
}

} // namespace irscope
