#include "core/engines/ocloc/OclocEngine.h"

#include "core/engines/AddedList.h"
#include "core/engines/Registry.h"
#include "core/engines/imports/DumpOrder.h"
#include "core/engines/imports/DumpedKernels.h"
#include "core/engines/imports/Dumps.h"
#include "core/engines/imports/Finalizer.h"
#include "core/engines/ocloc/DumpingRun.h"
#include "core/engines/ocloc/Installation.h"
#include "core/engines/ocloc/PassSwitches.h"
#include "core/support/Text.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace irscope {
namespace {

constexpr const char* kOclocKey = "intel/ocloc";
constexpr const char* kAddedPrefix = "ocloc:";

Result<std::vector<PassReference>> skipsOf(const Job& job, const protocol::Omission& omission = {}) {
    std::vector<PassReference> skips;
    for (const QString& skip : job.options.skips)
        skips.push_back(TRY(PassReference::parse(skip)));
    for (const protocol::Skip& skip : omission.passes)
        skips.push_back({.pass = toQString(skip.pass), .occurrence = static_cast<int>(skip.occurrence)});
    return skips;
}

Result<QStringList> variablesToSkip(const std::vector<PassReference>& skips, const Job& job,
                                    const std::stop_token& stop) {
    return skips.empty() ? QStringList() : TRY(PassSwitches::of(job, stop)).variablesFor(skips);
}

/// A switch that this release lacks is ignored without a word.
Result<> checkLeftOut(const QStringList& skips, const importing::DumpFolder& dumps) {
    for (const importing::ModuleDump& dump : importing::modulesIn(dumps))
        if (skips.contains(dump.pass))
            return fail("this IGC ran " + dump.pass + " although it was told not to",
                        "Leave out --skip, or add a debug build of IGC.");
    return {};
}

Result<Ending> runOcloc(const Job& job, const RunRequest& request, const Listener& listener) {
    const QString ocloc = oclocOf(job);
    const QString version = TRY(OclocInstallation(ocloc, limitsOf(job.options, request.stop)).version());
    TRY(listener.onEvent(
        protocol::Described{.tools = {{.name = "ocloc", .version = toBytes(version)},
                                      {.name = "LLVM", .version = std::to_string(llvmForOcloc(job))}}}));
    const QStringList skipping = TRY(variablesToSkip(TRY(skipsOf(job, request.omission)), job, request.stop));
    std::optional<DumpingRun> run;
    Exit exit{.code = 1};
    // A trial needs only the assembly, unless it fails: then the dumps tell in which pass.
    if (request.task == protocol::Task::Compile)
        exit =
            TRY(run.emplace(job, skipping + QStringList{"IGC_ShaderDumpEnable=1"}, request.stop).compile());
    if (!exit.succeeded() && !exit.wasStopped())
        exit = TRY(
            run.emplace(job, skipping + QStringList{"IGC_ShaderDumpEnableAll=1"}, request.stop).compile());
    if (exit.kind == Exit::Kind::Cancelled || !run)
        return Ending{.kind = Ending::Kind::Cancelled};

    const bool hasDumps = !QDir(run->dumps()).entryList({"*.ll", "*.spv"}).empty();
    if (!hasDumps && exit.wasStopped())
        return Ending::of(exit, "ocloc");
    if (!hasDumps)
        return fail(ocloc + " made no dumps, and " + exit.describe() + ": " +
                        toQString(run->messages()).trimmed(),
                    "Check the input, the device, and that this is Intel's ocloc.");
    const importing::DumpFolder dumps = TRY(importing::DumpFolder::open(run->dumps(), {}));
    TRY(checkLeftOut(job.options.skips, dumps));
    Ending death = Ending::of(exit, "ocloc");
    death.log.output = run->messages();
    if (exit.kind == Exit::Kind::Crashed &&
        TRY(DumpingRun(job, skipping, request.stop).compile()).succeeded())
        death.log.failure += ", but only while it dumps: a plain compilation succeeds";
    const std::vector<PassReference> skips = TRY(skipsOf(job));
    importing::DumpsOptions options{.stop = request.stop, .skips = skips};
    options.ending.emplace(exit.succeeded() ? std::nullopt : std::optional(death));
    return importDumps(dumps, job.input, listener, options);
}

/// The hosted engine plans its jobs, and hands them over with `throughOcloc`.
class OclocEngine : public Engine {
public:
    QString id() const override { return kOclocEngine; }
    Capabilities capabilities() const override {
        return {
            .leavesOutPasses = true, .skipsAnyPass = true, .deletesEmittedIr = true, .hasFinalizer = true};
    }

    Result<> plan(Job& job, const IrFacts& facts, const Limits& limits) const override {
        job.plan.compiler = "igc";
        return compilerOf(job).plan(job, facts, limits);
    }

    Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) const override {
        return compilerOf(job).gatherHeaders(job, stop);
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        return runOcloc(job, request, listener);
    }

    Result<std::optional<QStringList>> switchablePasses(const Job& job,
                                                        const std::stop_token& stop) const override {
        return TRY(PassSwitches::of(job, stop)).switchable();
    }

    Result<> runFinalizer(const Job& job, const QStringList& kernels, const Listener& listener,
                          const std::stop_token& stop) const override {
        if (!job.options.skips.empty() && capabilitiesOf(job).replays)
            return fail("the finalizer's steps come from ocloc, which cannot leave out passes",
                        "Run the job without --skip.");
        QString dumping = importing::kFinalizerDumps;
        for (const QString& own : job.options.environment.filter("IGC_VISAOptions="))
            dumping += u' ' + own.section(u'=', 1);
        const DumpingRun run(
            job, TRY(variablesToSkip(TRY(skipsOf(job)), job, stop)) << "IGC_ShaderDumpEnable=1" << dumping,
            stop);
        if (const Exit exit = TRY(run.compile()); !exit.succeeded())
            return fail("ocloc " + exit.describe() + ": " + toQString(run.messages()).trimmed());
        // Older finalizers dump into the folder that they run in.
        return importing::sendListings(TRY(importing::DumpFolder::open(run.folder(), {})), kernels, listener);
    }
};

class AddedOclocEngine final : public OclocEngine {
public:
    explicit AddedOclocEngine(QString program) : program_(std::move(program)) {}

    QString id() const override { return kAddedPrefix + program_; }
    QString name() const override { return "IGC of " + program_; }
    Capabilities capabilities() const override {
        Capabilities all = OclocEngine::capabilities();
        all.isAdded = true;
        return all;
    }

    Result<EngineDescription> describe() const override {
        const OclocInstallation ocloc(program_, {.time = std::chrono::seconds(30)});
        const std::string version = toBytes(TRY(ocloc.version()));
        EngineDescription description{.tools = {{.name = "ocloc", .version = version}}};
        for (const QString& device : TRY(ocloc.devices()))
            description.targets << Target{.vendor = &intel(), .device = device}.toString();
        return description;
    }

    std::vector<Finding> checkup() const override {
        return {findingOnItself("that IGC's own passes, through its dumps, with --engine " + id())};
    }

    /// Unasked, it gets what the hosted compiler cannot take: a device that only it knows, or new SPIR-V.
    int suitability(const Job& job, const IrFacts& facts) const override {
        if (!job.plan.target.isOf("intel") || !job.options.ocloc.isEmpty() || job.options.passes)
            return 0;
        const Engine& hosted = engineNamed("igc");
        const bool isForHosted =
            !facts.isNewSpirv && hosted.isInstalled() &&
            (job.plan.guessedDevice ||
             OclocInstallation("ocloc", limitsOf(job.options)).singleDevice(job.plan.target.device));
        return !isForHosted &&
                       OclocInstallation(program_, limitsOf(job.options)).singleDevice(job.plan.target.device)
                   ? 2
                   : 0;
    }

private:
    QString program_;
};

} // namespace

std::unique_ptr<Engine> makeOclocEngine() {
    return std::make_unique<OclocEngine>();
}

std::vector<const Engine*> addedOclocEngines() {
    return addedEngines(kAddedPrefix, [](const QJsonObject& entry) -> std::unique_ptr<Engine> {
        return std::make_unique<AddedOclocEngine>(entry["program"].toString());
    });
}

QString oclocAt(const QString& path) {
    const QFileInfo place(QFile::exists(path) ? path : QStandardPaths::findExecutable(path));
    if (!place.isDir())
        return place.fileName().contains("ocloc") ? place.absoluteFilePath() : QString();
    const QStringList folders{place.absoluteFilePath(), place.absoluteFilePath() + "/bin"};
    return QStandardPaths::findExecutable("llvm-config", folders).isEmpty()
               ? QStandardPaths::findExecutable("ocloc", folders)
               : QString();
}

Result<AddedEngine> addOclocEngine(const QString& program, const std::stop_token& stop) {
    TRY(OclocInstallation(program, {.time = std::chrono::seconds(30), .stop = stop}).devices());
    TRY(setAddedEntry(kAddedPrefix + program, {{"program", program}}));
    return AddedEngine{.id = kAddedPrefix + program, .use = "a device that the installed one does not know"};
}

QString oclocOf(const Job& job) {
    // An id in a trace names a program only if this user has added that.
    if (job.plan.engine.startsWith(kAddedPrefix) && capabilitiesOf(job).isAdded)
        return job.plan.engine.section(u':', 1);
    return job.options.ocloc.isEmpty() ? "ocloc" : job.options.ocloc;
}

Result<Job> throughOcloc(Job job, const IrFacts& facts) {
    const bool isAdded = capabilitiesOf(job).isAdded;
    const QString given = oclocOf(job);
    const QString program =
        given.contains(u'/') ? QFileInfo(given).absoluteFilePath() : QStandardPaths::findExecutable(given);
    if (!QFileInfo(program).isFile() || !QFileInfo(program).isExecutable())
        return fail("cannot run " + given,
                    isAdded ? "Put it back, or run `irscope engines remove " + job.plan.engine + "`."
                            : "Give --ocloc the path of the program itself.");
    if (job.options.passes || job.options.verifyEach || !job.options.codegen)
        return fail("through ocloc's dumps, only the whole pipeline can be recorded",
                    "Leave out --passes, --verify-each and --no-codegen.");
    const OclocInstallation ocloc(program, limitsOf(job.options));
    const QString asked = job.plan.target.device;
    job.plan.target.device = TRY(ocloc.singleDevice(asked));
    if (asked != job.plan.target.device)
        job.plan.reason += "; the first device of " + asked;
    if (facts.opaquePointers && !job.options.debugify &&
        ocloc.readsOpaquePointers(job.input, job.plan.target.device)) {
        job.plan.frontEnd = FrontEnd::None;
        job.plan.typedPointers = false;
    }

    job.input.notes << (isAdded || !job.options.ocloc.isEmpty()
                            ? "The run is recorded through ocloc's dumps."
                            : "This IGC cannot be hosted, so the run is recorded through its dumps.") +
                           QString(" Dumping can change the generated code.");
    job.plan.engine = isAdded ? job.plan.engine : kOclocEngine;
    job.options.ocloc = job.options.ocloc.isEmpty() || isAdded ? QString() : program;
    job.plan.reason += "; through the dumps of " + program;
    return job;
}

QString preferredOcloc() {
    return QSettings("irscope", "irscope").value(kOclocKey).toString();
}

void preferOcloc(const QString& path) {
    QSettings("irscope", "irscope").setValue(kOclocKey, path);
}

} // namespace irscope
