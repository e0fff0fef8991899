#include "core/engines/igc/IgcEngine.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/HeaderScan.h"
#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/engines/WorkerEngine.h"
#include "core/engines/igc/NamedPasses.h"
#include "core/engines/igc/StockCalls.h"
#include "core/engines/ocloc/OclocEngine.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"

#include <QProcessEnvironment>
#include <QRegularExpression>

namespace irscope {
namespace {

/// IGC heeds these, so they are part of the job.
QStringList withAmbientIgcVariables(const QStringList& given) {
    QStringList variables;
    for (const QString& variable : QProcessEnvironment::systemEnvironment().toStringList())
        if (variable.startsWith("IGC_") && !given.contains(variable))
            variables << variable;
    return variables + given;
}

/// All of the plan that does not depend on whether IGC is hosted.
Result<> planForIntel(Job& job, const IrFacts& facts) {
    if (!job.plan.target.isOf("intel"))
        return fail("Intel's compiler makes code only for Intel's GPUs",
                    "Choose a target such as intel:dg2.");
    job.plan.hasFixedPipeline = true;
    if (job.isBuild())
        return fail("Intel's compiler takes no command of clang", "Leave out --engine.");
    if (job.options.llvm)
        return fail("--llvm does not go with Intel's compiler, which brings its own LLVM",
                    "Leave out --llvm.");
    if (job.options.debugify && job.input.isSpirv())
        return fail("--debugify cannot add debug info to SPIR-V",
                    "Make the SPIR-V with -g, or open its source.");
    if (!job.options.plugins.empty() || job.input.format == Format::Mir)
        return fail("plugins and MIR are for LLVM's engines, and this would go to Intel's compiler",
                    "Choose another target, such as amdgpu:gfx1100.");
    if (!job.options.macros.filter(QRegularExpression(R"(["'\\])")).empty())
        return fail("ocloc cannot be given a macro with quotes or backslashes", "Define it in a header.");
    if (facts.opaquePointers && (job.options.passes || job.options.debugify || facts.vectorKernels))
        return fail("Intel's compiler reads LLVM IR only with typed pointers, and this has opaque ones (ptr)",
                    "Give it the program as SPIR-V or OpenCL C, or as IR from LLVM 14.");
    if (facts.opaquePointers) {
        job.plan.frontEnd = FrontEnd::SpirvBackEnd;
        job.plan.triple = facts.spirvTriple();
    }
    job.options.environment = withAmbientIgcVariables(job.options.environment);
    job.plan.typedPointers = true;
    job.plan.vectorCompiler |= facts.vectorKernels || job.options.compilerOptions.contains("-vc-codegen");
    if (job.plan.vectorCompiler && job.options.passes && !job.input.isLlvm())
        return fail("the vector compiler's passes can be run by name only on LLVM IR",
                    "Record the whole pipeline, and take the IR from `irscope show`.");
    if (job.plan.vectorCompiler)
        job.plan.reason += ", through the vector compiler";
    if (job.options.passes)
        job.plan.reason += "; IGC's own passes, by name";
    return {};
}

/// The user's setting of an ocloc gives way to what only a hosted compiler can do.
Result<> chooseWayToRecord(Job& job, const IrFacts& facts, const Engine& hosted) {
    const bool isAsked = !job.options.ocloc.isEmpty() || job.plan.engine != hosted.id();
    Job preferred = job;
    if (job.options.ocloc.isEmpty() && !capabilitiesOf(job).isAdded && (job.options.skips.empty() || isAsked))
        preferred.options.ocloc = preferredOcloc();
    if (!isAsked && hosted.isInstalled() && preferred.options.ocloc.isEmpty())
        return {};
    const Result<Job> dumping = throughOcloc(preferred, facts);
    if (!dumping && isAsked)
        return fail(dumping.error());
    job = dumping.value_or(job);
    return dumping || hosted.isInstalled() ? Result<>() : fail(hosted.explainAbsence());
}

class IgcEngine final : public WorkerEngine, public OptStandIn {
public:
    IgcEngine() : WorkerEngine(findOwnProgram("irscope-worker-intel")) {}

    QString id() const override { return kIgcEngine; }
    QString name() const override { return "Intel"; }

    Capabilities capabilities() const override {
        return {.replays = true,
                .hasTimes = true,
                .tracksInstructions = true,
                .skipsAnyPass = true,
                .deletesEmittedIr = true,
                .hasFinalizer = true,
                .keepsMetadataInMemory = true};
    }

    Result<> runFinalizer(const Job& job, const QStringList& kernels, const Listener& listener,
                          const std::stop_token& stop) const override {
        return engineNamed(kOclocEngine).runFinalizer(job, kernels, listener, stop);
    }

    Error explainAbsence() const override {
        return {.cause = "the Intel engine is not installed",
                .remedy = "Install the packages intel-opencl-icd and llvm-14-dev, and build irscope again. "
                          "Or choose another target, such as amdgpu."};
    }

    std::vector<Finding> checkup() const override {
        return {findingOnItself(
            "OpenCL C, SPIR-V and SPIR IR with typed pointers, through Intel's compiler to vISA and Xe ISA")};
    }

    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return job.plan.target.isOf("intel") ? 1 : 0;
    }

    Result<> plan(Job& job, const IrFacts& facts, const Limits& /*limits*/) const override {
        if (job.options.launchBound != 0)
            return fail("Intel's compiler has no launch bounds",
                        "Leave out --launch-bound. Its budget goes by the SIMD width and the size of the "
                        "register file.");
        TRY(planForIntel(job, facts));
        TRY(chooseWayToRecord(job, facts, *this));
        if (job.plan.frontEnd == FrontEnd::None)
            return {};
        job.input.notes << "IGC cannot read opaque pointers, so LLVM's SPIR-V back end translates the module "
                           "first. That loses IGC's own metadata, most attributes and the debug info.";
        return findSpirvBackEnd().map([](const QString&) {});
    }

    Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) const override {
        // ocloc also takes -I among its own options, and it looks where it was started.
        QStringList folders = job.options.includeFolders;
        const QStringList& words = job.options.compilerOptions;
        for (qsizetype index = 0; index < words.size(); ++index)
            if (words[index].startsWith("-I"))
                folders << (words[index] == "-I" ? words.value(index + 1) : words[index].sliced(2));
        const auto preprocessor = [&](const HeaderSearch& search, QStringList own,
                                      const ScratchFolder& scratch) -> Result<Invocation> {
            // ocloc has no -M. But IGC hands each -D among the internal options to its clang up to the next
            // space, and clang splits at tabs too.
            own << "-Eonly" << "-dependency-file" << "-" << "-MG" << "-MT" << kRuleTarget;
            TRY(saveFile(scratch.filePath("input.cl"), job.input.bytes));
            return Invocation{.program = oclocOf(job),
                              .arguments = {"compile", "-file", scratch.filePath("input.cl"), "-device",
                                            job.plan.target.device, "-spv_only", "-out_dir", scratch.path(),
                                            "-options", igcOptions(job, search), "-internal_options",
                                            "-D__IRSCOPE_HEADERS\t" + own.join(u'\t')},
                              .environment = job.options.environment};
        };
        return scanHeaders(job, folders << ".", preprocessor, stop);
    }

    /// IGC did not load, or it did its work where the worker cannot see it, as with an LLVM of its own.
    std::optional<Job> fallbackFor(const Job& job) const override {
        const Result<Job> dumping = throughOcloc(job);
        return dumping ? std::optional(*dumping) : std::nullopt;
    }

    std::vector<ToolCall> stockCalls(const Job& job, HeadersAt headers) const override {
        return callsOfIntel(job, headers);
    }

    int toolsVersion(const Job& job, const RunInfo& run) const override {
        return job.plan.frontEnd == FrontEnd::SpirvBackEnd ? versionOfSpirvBackEnd()
                                                           : WorkerEngine::toolsVersion(job, run);
    }

    const OptStandIn* optStandIn() const override { return this; }
    QString program() const override { return "irscope-opt-intel"; }
    QString description() const override { return "IGC's own passes"; }

    Result<Job> planCommand(const Input& input, const protocol::OptCommand& command,
                            const JobOptions& given) const override {
        Job job = TRY(planJob(input, withLimitsOf(given, optionsForIntelsPasses(command))));
        job.plan.asIgcOpt = true;
        return job;
    }

    Result<QString> whatItLacks(const protocol::OptCommand& command, const Input& input,
                                const std::stop_token& stop) const override {
        if (!command.error.empty())
            return QString();
        if (command.opaquePointers.value_or(false) || scanIr(input.bytes).opaquePointers)
            return "the installed IGC reads only typed pointers, and this needs opaque ones";
        // With an empty module, nothing is left that IGC could refuse but the command itself.
        const Result<PassesRun> run =
            planCommand({.path = "empty.ll"}, command, {}).and_then([&](const Job& job) {
                return runPasses(job, /*asText=*/true, stop);
            });
        if (stop.stop_requested())
            return fail("the test was cancelled");
        TRY(ScratchFolder().check());
        return run ? QString() : toSentences(run.error());
    }

private:
    bool readsBitcode(bool typedPointers) const override { return typedPointers; }

    Result<Ending> prepare(const Job& job, protocol::Request& request,
                           ProcessOptions& process) const override {
        // ocloc takes one string and splits it by itself.
        const Headers& headers = job.input.headers;
        if (const QString options = igcOptions(job, headers.empty() ? std::nullopt : headers.search);
            !options.isEmpty())
            request.options.push_back(toBytes(options));
        process.source = &job.input;
        if (job.plan.frontEnd == FrontEnd::None)
            return Ending();

        const ScratchFolder folder;
        TRY(folder.check());
        TRY(saveFile(folder.filePath("input"), request.input.bytes));
        request.language = protocol::Language::Spirv;
        return runFrontEnd({.program = TRY(findSpirvBackEnd()),
                            .arguments = {"-O0", "-mtriple=" + job.plan.triple, "-filetype=obj", "input"},
                            .directory = folder.path(),
                            .limits = process.limits},
                           folder, job, request);
    }
};

} // namespace

std::unique_ptr<Engine> makeIgcEngine() {
    return std::make_unique<IgcEngine>();
}

} // namespace irscope
