#include "core/engines/llvm/LlvmEngine.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/engines/StockTools.h"
#include "core/engines/clang/Cc1.h"
#include "core/engines/clang/LeftByClang.h"
#include "core/engines/llvm/FrontEnds.h"
#include "core/engines/llvm/LeftByJit.h"
#include "core/engines/llvm/LogEngine.h"
#include "core/engines/llvm/StockCalls.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"

#include <QDir>
#include <QFileInfo>

namespace irscope {
namespace {

/// The newest LLVM that irscope is tested with, and the newest that the build looks for.
constexpr int kCurrentLlvm = 22;
constexpr int kLastLlvm = 30;

bool needsLibclc(const Job& job, const IrFacts& facts) {
    const bool isOpenCl =
        job.input.isSpirv() || job.input.format == Format::OpenClC || facts.architecture().startsWith("spir");
    return isOpenCl && (job.plan.target.isOf("amdgpu") || job.plan.target.isOf("nvptx"));
}

} // namespace

LlvmEngine::LlvmEngine(int version)
    : LlvmEngine(version, findOwnProgram("irscope-worker-llvm-" + QString::number(version))) {}

QString LlvmEngine::toolFolder() const {
    return llvmToolFolders().value(version_);
}

Result<QString> LlvmEngine::findTool(const QString& name) const {
    return findLlvmTool(name, version_);
}

bool LlvmEngine::ownsClangOf(const Job& job) const {
    return job.isBuild() && !toolFolder().isEmpty() &&
           QFileInfo(realPathOf(job.plan.cc1.value(0))).path() == realPathOf(toolFolder());
}

QString LlvmEngine::whyOnlyLog(const Job& job) const {
    if (job.options.throughLog)
        return "--through-log was given";
    if (!job.isBuild())
        return {};
    const Cc1Line line(job.plan.cc1);
    if (!line.flagWithOwnPasses().isEmpty())
        return "clang adds passes of its own for " + line.flagWithOwnPasses();
    if (ownsClangOf(job) || job.options.llvm || !job.options.engine.isEmpty())
        return {};
    return "no engine has the LLVM of " + line.program() + " (from LLVM 16 on, `irscope engines add " +
           line.program().section(u'/', 0, -3) + "` may make one)";
}

/// `opt` and `llc` have options of their own, and `opt` has the legacy pass manager too.
std::optional<Job> LlvmEngine::fallbackFor(const Job& job) const {
    Job logged = job;
    if (!job.test || job.test->calls.empty() ||
        !recordThroughLog(logged, "only the tool itself takes this command line"))
        return std::nullopt;
    return logged;
}

Capabilities LlvmEngine::capabilities() const {
    return {.replays = true, .hasTimes = true, .tracksInstructions = true};
}

Error LlvmEngine::explainAbsence() const {
    return explainMissingLlvm(version_);
}

bool LlvmEngine::readsBitcode(bool typedPointers) const {
    return !typedPointers || version_ <= kTypedPointerLlvm;
}

/// The last of the entries are about what the newest LLVM needs to take other languages.
std::vector<Finding> LlvmEngine::checkup() const {
    std::vector<Finding> findings;
    if (isInstalled() || version_ == kTypedPointerLlvm || version_ == kCurrentLlvm)
        findings.push_back(findingOnItself(
            version_ <= kTypedPointerLlvm
                ? "LLVM IR with typed or opaque pointers, through the optimiser and the back ends"
                : "LLVM IR from current compilers, through the optimiser and the back ends"));
    if (version_ != kLastLlvm)
        return findings;
    const int newest = llvmEngineFor({}).version_;
    findings.push_back(
        Finding::on("clang", "OpenCL C to AMDGPU, NVPTX and SPIR-V", findFrontEnd(FrontEnd::Clang, newest)));
    findings.push_back(Finding::on("llvm-spirv", "SPIR-V to AMDGPU and NVPTX",
                                   findFrontEnd(FrontEnd::SpirvTranslator, newest)));
    const auto toolkit = [](const QString& folder, const char* missing, const char* remedy) {
        return folder.isEmpty() ? Result<QString>(fail(missing, remedy)) : folder;
    };
    findings.push_back(
        Finding::on("ROCm", "HIP's headers, for a source without a build command",
                    toolkit(findRocm(), "HIP's headers were not found",
                            "Install libamdhip64-dev and rocm-device-libs, or set ROCM_PATH.")));
    findings.push_back(Finding::on(
        "CUDA", "CUDA's headers, for a source without a build command, and libdevice",
        toolkit(findCuda(), "CUDA's headers were not found", "Install the CUDA toolkit, or set CUDA_PATH.")));
    findings.push_back(Finding::on("ptxas", "the real registers and spills of PTX", findCudaTool("ptxas")));
    findings.push_back(Finding::on("nvdisasm", "NVIDIA's machine code", findCudaTool("nvdisasm")));
    findings.push_back(Finding::on("libclc", "OpenCL's built-ins on AMDGPU and NVPTX",
                                   findLibclc({.vendor = vendorOf("amdgcn")}, newest)));
    return findings;
}

/// The version that was asked for, else the one that keeps the input's typed pointers, else the newest. Where
/// none is installed, the current one takes the job, and says so.
int LlvmEngine::suitability(const Job& job, const IrFacts& facts) const {
    if (job.plan.target.isOf("intel") || job.plan.target.takesShaders())
        return 0;
    if (job.options.llvm == version_)
        return 3 * kLastLlvm;
    if (!isInstalled())
        return version_ == kCurrentLlvm ? 1 : 0;
    if (ownsClangOf(job))
        return 2 * kLastLlvm;
    const bool needsNewBackEnd =
        needsLibclc(job, facts) || (job.generatesCode() && job.plan.target.isOf("spirv"));
    return facts.typedPointers && !needsNewBackEnd && version_ == kTypedPointerLlvm ? 2 * kLastLlvm
                                                                                    : version_;
}

Result<> LlvmEngine::plan(Job& job, const IrFacts& facts, const Limits& limits) const {
    if (job.plan.target.isOf("intel") || job.plan.target.takesShaders())
        return fail(name() + " makes no code for " +
                        (job.plan.target.isOf("intel") ? "Intel's GPUs" : "a Vulkan driver"),
                    "Choose another target, or leave out --engine.");
    if (!job.options.ocloc.isEmpty())
        return fail("--ocloc is for Intel's compiler", "Leave it out, or choose a target such as intel:dg2.");
    if (job.options.llvm && *job.options.llvm != version_)
        return fail(explainMissingLlvm(*job.options.llvm));
    const QString whyLog = whyOnlyLog(job);
    if (whyLog.isEmpty() && !isInstalled() && !job.options.llvm && job.options.engine.isEmpty())
        return fail("no LLVM engine is installed",
                    "Install llvm-22-dev, or any from llvm-16-dev on, and build irscope again.");
    if (whyLog.isEmpty())
        TRY(worker());
    for (QString& plugin : job.options.plugins)
        plugin = QFileInfo(plugin).absoluteFilePath();
    if (!job.isBuild())
        TRY(planIr(job, facts, limits));
    return whyLog.isEmpty() ? Result<>() : recordThroughLog(job, whyLog);
}

/// For every input but a build's.
Result<> LlvmEngine::planIr(Job& job, const IrFacts& facts, const Limits& limits) const {
    if (job.input.format == Format::Mir && job.plan.target.vendor == nullptr)
        return fail("the MIR does not say which GPU it is for",
                    "Give it a target, such as --target amdgpu:gfx1100.");
    job.options.codegen &= job.input.format != Format::Mir;
    job.plan.frontEnd = job.input.isSpirv()                   ? FrontEnd::SpirvTranslator
                        : job.input.format == Format::OpenClC ? FrontEnd::Clang
                                                              : FrontEnd::None;
    job.plan.vectorCompiler = false;
    job.plan.needsLibclc = needsLibclc(job, facts);
    if (job.plan.needsLibclc)
        TRY(findLibclc(job.plan.target, version_));
    if (facts.callsLibdevice && job.plan.target.isOf("nvptx") && job.generatesCode() &&
        !job.plan.needsLibclc) {
        job.plan.needsLibdevice = !findLibdevice().isEmpty();
        if (!job.plan.needsLibdevice)
            job.input.notes << "The __nv_ functions stay unresolved calls, since libdevice was not found. "
                               "Install the CUDA toolkit, or set CUDA_PATH.";
    }

    job.plan.typedPointers = facts.typedPointers && version_ <= kTypedPointerLlvm;
    if (facts.typedPointers)
        job.plan.reason +=
            job.plan.typedPointers ? "; typed pointers kept" : "; typed pointers read as opaque";

    job.plan.triple = facts.triple;
    if (const Vendor* vendor = job.plan.target.vendor) {
        job.plan.overridesTriple = vendorOf(facts.architecture()) != vendor;
        if (job.plan.overridesTriple)
            job.plan.triple = vendor->name == "spirv"    ? facts.spirvTriple()
                              : facts.vendor() == vendor ? facts.impliedTriple
                                                         : vendor->defaultTriple;
        // Every LLVM knows AMD's old triple, and that goes with any device.
        if (facts.triple.startsWith("amdgpu") && !job.plan.overridesTriple &&
            (version_ <= kCurrentLlvm || job.plan.target.processor() != facts.deviceOfTriple())) {
            job.plan.triple = "amdgcn-" + facts.triple.section(u'-', 1);
            job.plan.overridesTriple = true;
        }
        planDevice(job, facts, limits);
        goOnAsClangWould(job, facts);
        goOnAsJitWould(job, facts);
    }
    return findFrontEnd(job.plan.frontEnd, version_).map([](const QString&) {});
}

/// The version that LLVM writes for the device when it is told none, such as 78; 0 if it does not say.
int LlvmEngine::lowestPtxVersion(const Job& job, const Limits& limits) const {
    const protocol::Request request{.task = protocol::Task::Compile,
                                    .triple = job.plan.triple.toStdString(),
                                    .device = job.plan.target.device.toStdString(),
                                    .passes = ""};
    const Result<protocol::Listing> empty = worker().and_then(
        [&](const QString& program) { return ask<protocol::Listing>(program, request, {}, limits); });
    return empty ? toQString(textAfter(empty->text, ".version ")).section(u'\n', 0, 0).remove(u'.').toInt()
                 : 0;
}

/// Decides what the optimiser and the code generator are told about the device.
void LlvmEngine::planDevice(Job& job, const IrFacts& facts, const Limits& limits) const {
    const QString processor = job.plan.target.processor();
    const bool isNamed = facts.devices.contains(processor);
    const bool isAnotherThanOfKernels =
        job.options.target.contains(u':') &&
        facts.devicesOfKernels.size() > facts.devicesOfKernels.count(processor);
    // For AMDGPU, a function's "target-cpu" counts for more than -mcpu.
    job.plan.retargets =
        job.plan.target.isOf("amdgpu") && !facts.devices.empty() && (!isNamed || isAnotherThanOfKernels);

    // Where no code is made, a guess would only write itself into the user's module.
    job.plan.optimizerKnowsDevice = !processor.isEmpty() && job.input.format != Format::Mir &&
                                    !needsIgcOpt(job) && (job.generatesCode() || !job.plan.guessedDevice);
    job.plan.features = job.plan.target.features();

    // NVPTX ignores a function's features. A version that is too old for a newer device is left out.
    const Provenance& beside = job.input.provenance;
    const int version = facts.ptxVersion > 0    ? facts.ptxVersion
                        : beside.ptxVersion > 0 ? beside.ptxVersion
                                                : facts.leastPtxVersion;
    if (!job.plan.target.isOf("nvptx") || version == 0 || !job.generatesCode() ||
        !job.options.compilerOptions.filter("+ptx").empty() ||
        ((!isNamed || facts.ptxVersion == 0) && processor != beside.device &&
         version <= lowestPtxVersion(job, limits)))
        return;
    job.plan.features = QString("+ptx%1").arg(version);
    const QString ptx = QString("PTX %1.%2 from ").arg(version / 10).arg(version % 10);
    if (facts.ptxVersion == 0 && beside.ptxVersion > 0 && job.plan.reason.contains("device from "))
        job.plan.reason.replace("device from ", "device and " + ptx);
    else if (facts.ptxVersion == 0)
        job.plan.reason += "; " + ptx + (beside.ptxVersion > 0 ? beside.deviceFile : "its intrinsics");
}

Result<Ending> LlvmEngine::gatherHeaders(Job& job, const std::stop_token& stop) const {
    return job.isBuild() ? translateSource(job, stop) : gatherHeadersWithClang(job, version_, stop);
}

Result<Ending> LlvmEngine::prepare(const Job& job, protocol::Request& request,
                                   ProcessOptions& process) const {
    if (job.plan.needsLibclc || job.plan.needsLibdevice) {
        request.libraryName = job.plan.needsLibclc ? "libclc" : "libdevice";
        request.library =
            toBytes(job.plan.needsLibclc ? TRY(findLibclc(job.plan.target, version_)) : findLibdevice());
        if (request.library.empty())
            return fail("this needs CUDA's libdevice", "Install the CUDA toolkit, or set CUDA_PATH.");
    }
    for (const QString& plugin : Cc1Line(job.plan.cc1).plugins() + job.options.plugins)
        request.plugins.push_back(plugin.toStdString());
    for (const QString& option : deviceOptionsOfOptimizer(job) + optionsOfLlvm(job))
        if (!option.isEmpty() && (job.plan.frontEnd != FrontEnd::Clang || !isOptionOfFrontEnd(option)))
            request.options.push_back(toBytes(option));
    // Otherwise an instruction with no location would seem to have that of the one before it.
    if (request.task == protocol::Task::LinkAssembly)
        request.options.emplace_back("-use-unknown-locations=Enable");
    return translateInput(job, version_, request, process.limits);
}

std::vector<ToolCall> LlvmEngine::stockCalls(const Job& job, HeadersAt /*headers*/) const {
    std::vector<ToolCall> calls = job.isBuild() ? std::vector{callOfClang(job)} : callsOfLlvm(job, version_);
    for (ToolCall& call : calls)
        if (call.isOfLlvm() && capabilities().isAdded)
            call.path = toolFolder() + u'/' + call.tool;
    return calls;
}

bool LlvmEngine::stockToolsTakeInputOf(const Job& job) const {
    return !job.plan.needsLibclc && !job.plan.needsLibdevice && job.plan.frontEnd == FrontEnd::None &&
           job.options.launchBound == 0;
}

QString LlvmEngine::expandedPipeline(const Job& job, const std::stop_token& stop) const {
    QString given = WorkerEngine::expandedPipeline(job, stop);
    const Result<QString> opt = findTool("opt");
    if (!opt || needsIgcOpt(job) || !given.contains("<O"))
        return given;
    // The target adds passes of its own, so the empty module needs its triple.
    QStringList arguments{"-passes=" + given, "-print-pipeline-passes", "-disable-output", "-disable-verify"};
    if (!job.plan.triple.isEmpty())
        arguments << "-mtriple=" + job.plan.triple;
    const Result<Captured> run =
        captureProgram({.program = *opt,
                        .arguments = arguments + deviceOptionsOfOptimizer(job) + optionsOfLlvm(job),
                        .limits = limitsOf(job.options, stop)});
    const QString printed = toQString(run.value_or(Captured()).output).trimmed();
    return printed.isEmpty() ? given : printed;
}

Result<Job> LlvmEngine::planCommand(const Input& input, const protocol::OptCommand& command,
                                    const JobOptions& given) const {
    JobOptions options{.llvm = version_,
                       .passes = toQString(command.pipeline()),
                       .codegen = false,
                       .verifyEach = command.verifiesEach};
    std::ranges::transform(command.options, std::back_inserter(options.compilerOptions), toQString);
    Job job = TRY(planJob(input, withLimitsOf(given, options)));
    job.plan.asIgcOpt = true;
    job.plan.target = {};
    job.plan.overridesTriple = job.plan.retargets = false;
    job.plan.typedPointers =
        version_ <= kTypedPointerLlvm && !command.opaquePointers.value_or(scanIr(input.bytes).opaquePointers);
    return job;
}

std::vector<std::string> LlvmEngine::namesOfClasses(const std::vector<std::string>& classes,
                                                    const Limits& limits) const {
    const auto list = [&](const QString& program) {
        return ask<protocol::PassesListed>(program, {.task = protocol::Task::ListPasses, .options = classes},
                                           {}, limits);
    };
    return worker().and_then(list).value_or(protocol::PassesListed()).names;
}

std::vector<std::unique_ptr<Engine>> makeLlvmEngines() {
    std::vector<std::unique_ptr<Engine>> engines;
    for (int version = kTypedPointerLlvm; version <= kLastLlvm; ++version)
        engines.push_back(std::make_unique<LlvmEngine>(version));
    return engines;
}

const LlvmEngine& llvmEngineFor(const IrFacts& facts) {
    const Engine* best = std::ranges::max(allEngines(), {}, [&](const Engine* engine) {
        return engine->llvmVersion() ? engine->suitability({}, facts) : 0;
    });
    return dynamic_cast<const LlvmEngine&>(*best);
}

Error explainMissingLlvm(int version) {
    QStringList others;
    for (const Engine* engine : installedEngines())
        if (const std::optional<int> installed = engine->llvmVersion())
            others << QString::number(*installed);
    QString remedy = others.empty() ? QString() : "There are engines for LLVM " + others.join(" and ") + ". ";
    remedy += version < kTypedPointerLlvm
                  ? QString("Engines start at LLVM %1.").arg(kTypedPointerLlvm)
                  : QString("For this one, install llvm-%1-dev and build irscope again.").arg(version);
    return {.cause = QString("there is no engine for LLVM %1").arg(version), .remedy = remedy};
}

} // namespace irscope
