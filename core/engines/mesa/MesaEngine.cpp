#include "core/engines/mesa/MesaEngine.h"

#include "core/engines/AddedList.h"
#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/engines/mesa/Glslang.h"
#include "core/engines/mesa/ShaderSteps.h"
#include "core/engines/mesa/SpirvOpt.h"
#include "core/job/Choice.h"
#include "core/support/NearestName.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

namespace irscope::mesa {
namespace {

/// What RADV runs before LLVM's code generator.
constexpr const char* kLlvmPassesOfRadv =
    "always-inline,function(sroa,loop-mssa(licm),simplifycfg,early-cse<memssa>)";

/// The job's passes of spirv-opt, as steps, where there are any to send.
class OptimizerRun {
public:
    OptimizerRun(const Job& job, const RunRequest& request, ShaderSteps* steps)
        : job_(job), limits_(limitsOf(job.options, request.stop)), steps_(steps) {
        for (const QString& skip : job.options.skips)
            skips_.push_back(PassReference::parse(skip).value_or(PassReference()));
        for (const protocol::Skip& skip : request.omission.passes)
            skips_.push_back({.pass = toQString(skip.pass), .occurrence = static_cast<int>(skip.occurrence)});
    }

    /// False if a pass has failed.
    Result<bool> run(ShaderPipeline& pipeline) const {
        QHash<QString, int> occurrences;
        for (const QString& flag : job_.plan.impliedOptions) {
            const QString name = flag.section(u'=', 0, 0);
            const PassReference pass{.pass = name, .occurrence = ++occurrences[name]};
            const bool isSkipped = std::ranges::any_of(skips_, [&](const PassReference& skip) {
                return skip.pass == pass.pass && (skip.occurrence == 0 || skip.occurrence == pass.occurrence);
            });
            for (Shader& shader : pipeline.shaders)
                if (!shader.isStandIn() && !TRY(runOn(shader, pass, isSkipped ? QString() : flag)))
                    return false;
        }
        return true;
    }

private:
    Result<bool> runOn(Shader& shader, const PassReference& pass, const QString& flag) const {
        const Optimized result = flag.isEmpty() ? Optimized{.spirv = shader.spirv}
                                                : TRY(optimizeSpirv(flag, shader.spirv, limits_));
        if (result.exit.kind == Exit::Kind::Cancelled)
            return false;
        protocol::StepFinished finished{.status = flag.isEmpty() ? protocol::Status::Skipped
                                                                 : protocol::Status::Ok};
        if (!result.exit.succeeded()) {
            const Ending failure = Ending::of(result.exit, "spirv-opt");
            finished = {.status = failure.status,
                        .log = {.failure = failure.log.failure, .output = result.messages}};
        }
        shader.spirv = result.spirv;
        if (steps_ != nullptr)
            TRY(steps_->sendPass(pass, shader, result.module, finished));
        return result.exit.succeeded();
    }

    const Job& job_;
    Limits limits_;
    ShaderSteps* steps_;
    std::vector<PassReference> skips_;
};

Result<Captured> compileWith(const Driver& driver, const ShaderPipeline& pipeline, const Job& job,
                             const Limits& limits, bool usesLlvm = false) {
    const ScratchFolder folder;
    TRY(folder.check());
    TRY(pipeline.writeTo(folder.path()));
    return driver.compile(TRY(driver.recipeFor(job.plan.target.device, job.options.environment, usesLlvm)),
                          folder.path(), limits);
}

Ending failureOf(const Captured& run) {
    Ending failure = Ending::of(run.exit, "the driver");
    failure.log.output = complaintsIn(run.errors);
    // The worker's own last word names the cause.
    if (const std::size_t said = run.errors.rfind("error: ");
        run.exit.kind == Exit::Kind::Exited && said != std::string::npos)
        failure.log.failure = toBytes(toQString(run.errors.substr(said + 7)).trimmed());
    return failure;
}

class MesaEngine : public Engine {
public:
    MesaEngine(Driver driver, bool isAdded) : driver_(std::move(driver)), isAdded_(isAdded) {}

    const Driver& driver() const { return driver_; }
    QString id() const override { return driver_.name() + (isAdded_ ? u':' + driver_.library() : QString()); }
    QString name() const override {
        return driver_.name().toUpper() + (isAdded_ ? " in " + driver_.library() : QString());
    }
    Capabilities capabilities() const override {
        return {
            .leavesOutPasses = true, .skipsAnyPass = true, .needsCodeGenerator = true, .isAdded = isAdded_};
    }
    bool isInstalled() const override { return driver_.exists(); }
    Error explainAbsence() const override {
        const Result<QString> version = driver_.version();
        return version ? Error() : version.error();
    }

    Result<EngineDescription> describe() const override {
        const std::string version = toBytes(TRY(driver_.version()));
        EngineDescription description{
            .tools = {{.name = toBytes(driver_.name().toUpper() + " of Mesa"), .version = version}}};
        for (const QString& device : driver_.devices())
            description.targets << driver_.name() + u':' + device;
        return description;
    }

    std::vector<Finding> checkup() const override {
        std::vector<Finding> findings{
            findingOnItself(QString("Vulkan shaders, through NIR to the assembly of %1")
                                .arg(driver_.isRadv() ? "AMD" : "Intel"))};
        if (const Result<QString> glslang = findGlslang(); id() == "anv")
            findings.push_back(Finding::on(
                "glslang", "GLSL and HLSL, and stand-ins for the stages that a pipeline lacks", glslang));
        return findings;
    }

    /// One that was added gets only the devices that the installed one does not know.
    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        if (!job.plan.target.isOf(qPrintable(driver_.name())))
            return 0;
        const auto knows = [&](const Driver& driver) {
            return driver.exists() && driver.recipeFor(job.plan.target.device, {});
        };
        return !isAdded_ ? 1 : !knows(Driver::installed(driver_.name())) && knows(driver_) ? 2 : 0;
    }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& limits) const override {
        const JobOptions& options = job.options;
        if (!job.plan.isShader || !job.plan.target.isOf(qPrintable(driver_.name())))
            return fail(name() + " takes only Vulkan shaders, for the target " + driver_.name(),
                        "Choose another target, or leave out --engine.");
        if (options.llvm || options.debugify || options.verifyEach || options.launchBound != 0 ||
            !options.plugins.empty() || !options.ocloc.isEmpty())
            return fail("some of these options are for other compilers than a Vulkan driver",
                        "Leave out --llvm, --debugify, --verify-each, --launch-bound, --ocloc and plugins.");
        if (!isInstalled()) // the shader opens as its text
            return {};
        TRY(driver_.recipeFor(job.plan.target.device, {}));
        TRY(ShaderPipeline::assemble(job, limits));
        job.plan.impliedOptions = TRY(expandSpirvPasses(
            options.passes.value_or(QString()), TRY(ShaderPipeline::of(job)).shaders.front().spirv, limits));
        QStringList names;
        for (const QString& flag : job.plan.impliedOptions)
            names << flag.section(u'=', 0, 0);
        for (const QString& skip : options.skips)
            if (const PassReference pass = TRY(PassReference::parse(skip));
                names.count(pass.pass) < std::max(pass.occurrence, 1))
                return fail("the passes of spirv-opt have no '" + skip +
                                "', and the driver's own cannot be left out",
                            didYouMean(pass.pass, names));
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override {
        if (const Error absence = explainAbsence(); !absence.cause.isEmpty())
            return Ending{
                .kind = Ending::Kind::Died,
                .status = protocol::Status::Error,
                .log = {.failure = toBytes("this is a shader, and " + absence.cause + ". " + absence.remedy)},
                .failedProgram = "Read SPIR-V"};
        TRY(listener.onEvent(protocol::Described{.tools = TRY(describe()).tools}));
        ShaderPipeline pipeline = TRY(ShaderPipeline::of(job));
        ShaderSteps steps(pipeline, listener);
        TRY(steps.sendInput());
        if (TRY(OptimizerRun(job, request, &steps).run(pipeline)) && job.options.codegen) {
            const Captured run =
                TRY(compileWith(driver_, pipeline, job, limitsOf(job.options, request.stop)));
            const bool hasFailed = !run.exit.succeeded() && run.exit.kind != Exit::Kind::Cancelled;
            TRY(steps.sendDriver(snapshotsIn(run.errors), executablesIn(run.output),
                                 hasFailed ? std::optional(failureOf(run)) : std::nullopt));
        }
        return Ending{.kind = request.stop.stop_requested() ? Ending::Kind::Cancelled : Ending::Kind::Done};
    }

private:
    Driver driver_;
    bool isAdded_;
};

/// It has the driver write LLVM IR, and hands that to an LLVM engine.
class RadvLlvmEngine final : public MesaEngine {
public:
    RadvLlvmEngine() : MesaEngine(Driver::installed("radv"), /*isAdded=*/false) {}

    QString id() const override { return "radv-llvm"; }
    QString name() const override { return "RADV with LLVM"; }
    std::vector<Finding> checkup() const override { return {}; }
    int suitability(const Job& /*job*/, const IrFacts& /*facts*/) const override { return 0; }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& limits) const override {
        if (!isInstalled())
            return fail(explainAbsence());
        // A trace of this engine holds the LLVM IR as its input.
        const Input module = job.input.isLlvm() ? job.input : TRY(translate(job, limits));
        JobOptions options = job.options;
        options.target = "amdgpu:" + Driver::processorOf(job.plan.target.device);
        options.engine = options.program = {};
        options.otherStages.clear();
        options.optLevel = 2;
        options.passes = options.passes.value_or(kLlvmPassesOfRadv);
        Job inner = TRY(planJob(module, options, limits.stop));
        inner.options.engine = id();
        inner.options.target = job.options.target;
        inner.options.program = job.options.program;
        inner.options.otherStages = job.options.otherStages;
        inner.plan.reason = "from RADV's NIR";
        inner.input.notes << "This is not quite the driver's code: RADV uses ACO unless it is told "
                             "otherwise, and another version of LLVM, set up in its own way.";
        job = std::move(inner);
        return {};
    }

private:
    Result<Input> translate(Job job, const Limits& limits) const {
        if (!job.plan.isShader || !job.plan.target.isOf("radv"))
            return fail(name() + " takes only Vulkan shaders, for the target radv",
                        "Choose another target, or leave out --engine.");
        const QString wanted = std::exchange(job.options.program, {});
        TRY(ShaderPipeline::assemble(job, limits));
        const ShaderPipeline pipeline = TRY(ShaderPipeline::of(job));
        const Captured run = TRY(compileWith(driver(), pipeline, job, limits, /*usesLlvm=*/true));
        const std::vector<Snapshot> snapshots = snapshotsIn(run.errors);

        std::vector<Candidate> candidates;
        std::vector<Input> modules;
        for (const Shader& shader : pipeline.shaders) {
            const auto firstIn = [&](const char* dialect) {
                const auto found = std::ranges::find_if(snapshots, [&](const Snapshot& each) {
                    return each.stage == &shader.stage() && each.dialect == dialect;
                });
                return found != snapshots.end() ? found->text : std::string();
            };
            if (shader.isStandIn() || firstIn("llvm").empty())
                continue;
            candidates.push_back({.name = shader.stage().name});
            modules.push_back(
                {.path = job.input.path,
                 .bytes = firstIn("llvm"),
                 .notes = job.input.notes,
                 .provenance = {
                     .ancestors = {{.text = firstIn("nir"), .dialect = "nir", .pass = "nir-to-llvm"}}}});
        }
        if (modules.empty())
            return fail("this RADV wrote no LLVM IR: " + (run.exit.succeeded()
                                                              ? "it has no LLVM back end"
                                                              : toQString(failureOf(run).log.failure)),
                        "Leave out --engine, to use ACO.");
        return modules[TRY(chooseProgram(candidates, {.program = wanted}, job.input.path))];
    }
};

} // namespace

std::vector<std::unique_ptr<Engine>> makeEngines() {
    std::vector<std::unique_ptr<Engine>> engines;
    engines.push_back(std::make_unique<MesaEngine>(Driver::installed("radv"), /*isAdded=*/false));
    engines.push_back(std::make_unique<MesaEngine>(Driver::installed("anv"), /*isAdded=*/false));
    engines.push_back(std::make_unique<RadvLlvmEngine>());
    return engines;
}

std::vector<const Engine*> addedEngines() {
    const auto make = [](const QJsonObject& entry) -> std::unique_ptr<Engine> {
        return std::make_unique<MesaEngine>(Driver(entry["library"].toString()), /*isAdded=*/true);
    };
    std::vector<const Engine*> engines = irscope::addedEngines("radv:", make);
    std::ranges::copy(irscope::addedEngines("anv:", make), std::back_inserter(engines));
    return engines;
}

Result<AddedEngine> addDrivers(const std::vector<Driver>& drivers) {
    for (const Driver& driver : drivers) {
        TRY(driver.recipeFor(driver.devices().value(0), {}));
        TRY(setAddedEntry(MesaEngine(driver, /*isAdded=*/true).id(), {{"library", driver.library()}}));
    }
    return AddedEngine{.id = MesaEngine(drivers.front(), /*isAdded=*/true).id(),
                       .use = "a device that the installed one does not know"};
}

Result<Driver> driverOf(const Job& job) {
    const auto* engine = dynamic_cast<const MesaEngine*>(&engineOf(job));
    if (engine == nullptr || !engine->isInstalled())
        return fail(engineOf(job).explainAbsence());
    return engine->driver();
}

Result<ShaderPipeline> optimizedPipelineOf(const Job& job, const std::stop_token& stop) {
    ShaderPipeline pipeline = TRY(ShaderPipeline::of(job));
    if (!TRY(OptimizerRun(job, {.stop = stop}, nullptr).run(pipeline)))
        return fail("spirv-opt did not finish, so the driver got nothing",
                    "Run spirv-opt on the module that `irscope show` prints before that step.");
    return pipeline;
}

} // namespace irscope::mesa
