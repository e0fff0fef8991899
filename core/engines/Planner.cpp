#include "core/engines/Planner.h"

#include "core/engines/Devices.h"
#include "core/engines/Registry.h"
#include "core/engines/clang/Build.h"
#include "core/job/Spirv.h"
#include "core/support/NearestName.h"
#include "core/support/Text.h"

#include <QDir>

namespace irscope {
namespace {

/// Bitcode does not say whether its pointers are typed, but an engine that keeps them so refuses the others.
Result<IrFacts> factsOfBitcode(const Input& input, const Limits& limits) {
    Result<std::string> text =
        fail("no engine is installed that could read bitcode", "See `irscope doctor`.");
    for (const bool typedPointers : {true, false})
        for (const Engine* engine : installedEngines())
            if (!text)
                text = engine->disassemble(input, typedPointers, limits).value_or(text);
    return scanIr(TRY(std::move(text)));
}

Result<> checkOptions(const JobOptions& options) {
    for (const QString& variable : options.environment)
        if (variable.indexOf(u'=') < 1)
            return fail("--env '" + variable + "' sets no variable", "Write it as NAME=VALUE.");
    for (const QString& skip : options.skips)
        TRY(PassReference::parse(skip));
    return {};
}

/// Sets what can be told from SPIR-V before any compiler sees it.
Result<> inspectSpirv(Job& job, IrFacts& facts) {
    const SpirvModule module = TRY(readSpirvBinary(job.input));
    job.plan.vectorCompiler = isForVectorCompiler(module);
    facts.isNewSpirv = module.isTooNew;
    job.plan.isShader = isShader(module);
    return {};
}

/// Sets the vendor, and the reason for it.
void chooseVendor(Job& job, const IrFacts& facts) {
    const Vendor* ofTriple = facts.vendor();
    const QString why = facts.impliedTriple.isEmpty() ? "the triple is " + facts.triple
                                                      : "no triple, but " + facts.evidence + " implies " +
                                                            facts.impliedTriple.section(u'-', 0, 0);
    const bool looksLikeIgc =
        ofTriple == &intel() || (ofTriple == nullptr && (facts.igcMetadata || facts.vectorKernels));
    const bool wantsLlvm = job.options.llvm || job.options.passes;
    if (job.plan.isShader) {
        job.plan.target.vendor = vendorOf(job.options.engine.startsWith("anv") ? "anv" : "radv");
        job.plan.reason = "a shader goes to a Vulkan driver";
    } else if (job.input.isSpirv() || job.input.format == Format::OpenClC) {
        job.plan.target.vendor = &intel();
        job.plan.reason =
            job.input.isSpirv() ? "SPIR-V goes to Intel's compiler" : "OpenCL C goes to Intel's compiler";
    } else if (looksLikeIgc && !facts.opaquePointers && !wantsLlvm) {
        job.plan.target.vendor = &intel();
        job.plan.reason = ofTriple != nullptr ? why : "the module has IGC's metadata";
    } else if (ofTriple != nullptr && !looksLikeIgc) {
        job.plan.target.vendor = ofTriple;
        job.plan.reason = why;
    } else if (looksLikeIgc) {
        job.plan.reason =
            wantsLlvm ? "LLVM's passes were asked for" : "Intel's compiler cannot read opaque pointers";
    } else {
        job.plan.reason =
            facts.triple.isEmpty() ? "the module has no triple" : facts.triple + " is no GPU triple";
    }
}

/// Only SPIR and SPIR-V are for any target.
Result<> checkRetargeting(const Job& job, const IrFacts& facts) {
    const Vendor* from = vendorOf(facts.architecture());
    const Vendor* to = job.plan.target.vendor;
    if (job.input.format == Format::Shader && !to->takesShaders)
        return fail("GLSL and HLSL cannot be compiled for " + to->name, "Use --target radv or --target anv.");
    if (to != nullptr && to->takesShaders)
        return {};
    if (from == nullptr || to == nullptr || from == to || facts.architecture().startsWith("spir"))
        return {};
    return fail("IR for " + facts.triple + " cannot be compiled for " + to->name,
                "Use --target " + from->name + ", or have clang make LLVM IR for " + to->name + ".");
}

/// For an input that is a program. Returns what it has found out about it.
Result<IrFacts> chooseTarget(Job& job, const Limits& limits) {
    IrFacts facts;
    if (job.input.format == Format::Source)
        return planBuild(job, limits).map([&] { return facts; });
    if (job.input.isLlvm() || job.input.format == Format::Mir)
        facts = TRY(factsOf(job.input, limits));
    else if (job.input.isSpirv())
        TRY(inspectSpirv(job, facts));

    job.plan.isShader |= job.input.format == Format::Shader;
    if (!job.plan.isShader && !job.options.otherStages.empty() && !job.options.engine.startsWith("radv"))
        return fail("only shaders can be given several at a time", "Open one file.");

    if (job.options.target.isEmpty()) {
        chooseVendor(job, facts);
    } else {
        job.plan.target = TRY(Target::parse(job.options.target));
        job.plan.reason = "the target was given";
    }
    TRY(checkRetargeting(job, facts));

    if (job.plan.target.vendor != nullptr && job.plan.target.device.isEmpty())
        chooseDevice(job, facts);
    return facts;
}

Result<const Engine*> chooseEngine(const Job& job, const IrFacts& facts) {
    const std::vector<const Engine*> engines = allEngines();
    const Engine* best =
        std::ranges::max(engines, {}, [&](const Engine* engine) { return engine->suitability(job, facts); });
    if (job.options.engine.isEmpty())
        return best;
    QStringList ids;
    for (const Engine* engine : engines) {
        if (engine->id() == job.options.engine)
            return engine;
        if (engine->isInstalled() && engine->isListed())
            ids << engine->id();
    }
    return fail("there is no engine '" + job.options.engine + "'",
                didYouMean(job.options.engine, ids) + " The engines are " + ids.join(", ") + u'.');
}

} // namespace

Result<IrFacts> factsOf(const Input& input, const Limits& limits) {
    return input.format == Format::LlvmBitcode ? factsOfBitcode(input, limits) : scanIr(input.bytes);
}

Result<Job> planJob(Input input, JobOptions options, const std::stop_token& stop,
                    const ActivityReporter& report) {
    TRY(checkOptions(options));
    input.translation.reset();
    const Limits limits = limitsOf(options, stop);
    Job job{.input = std::move(input), .options = std::move(options), .directory = QDir::currentPath()};
    const bool isProgram = !job.input.isImport();
    const IrFacts facts = isProgram ? TRY(chooseTarget(job, limits)) : IrFacts();
    const Engine& engine = *TRY(chooseEngine(job, facts));
    if (isProgram == engine.capabilities().imports)
        return fail("the engine " + engine.id() + " cannot read this kind of input", "Leave out --engine.");
    job.plan.engine = job.plan.compiler = engine.id();
    TRY(engine.update(report, stop));
    TRY(engine.plan(job, facts, limits));
    if (!job.options.only.empty() && job.plan.isShader)
        return fail("--only is for kernels, and a shader's stages are always recorded whole",
                    "Leave it out, and pick the stage afterwards, with --function or in the window.");
    if (!job.options.only.empty() && !capabilitiesOf(job).tracksInstructions)
        return fail("--only needs LLVM or IGC in a worker, and this run comes from dumps or a log",
                    "Leave it out, and pick the function afterwards, with --function or in the window.");
    if (job.options.throughLog && engine.toolFolder().isEmpty())
        return fail("--through-log is for LLVM, and not for " + engine.name(),
                    "Leave it out, or choose a target such as amdgpu.");
    return job;
}

} // namespace irscope
