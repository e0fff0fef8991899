#include "core/engines/Planner.h"

#include "core/engines/DeviceChoice.h"
#include "core/engines/FrontEnd.h"
#include "core/engines/Sources.h"
#include "core/engines/Worker.h"
#include "core/engines/imports/DumpFolder.h"
#include "core/job/IrFacts.h"
#include "core/job/Spirv.h"
#include "core/support/Text.h"

#include <QDir>
#include <QProcessEnvironment>
#include <QRegularExpression>

namespace irscope {
namespace {

/// Bitcode does not say whether its pointers are typed, but an engine that keeps them so refuses the others.
Result<IrFacts> factsOfBitcode(const Input& input, const Limits& limits) {
    const std::vector<Engine> engines = installedEngines();
    Result<protocol::ModulePrinted> text =
        fail("no engine is installed that could read bitcode", "See `irscope doctor`.");
    for (const bool typedPointers : {true, false}) {
        for (const Engine& engine : engines) {
            if (typedPointers ? engine.llvm > kTypedPointerLlvm : engine.llvm == 0)
                continue;
            text = ask<protocol::ModulePrinted>(
                engine,
                {.task = protocol::Task::Disassemble,
                 .input = {.name = toBytes(input.fileName()), .bytes = input.bytes},
                 .typedPointers = typedPointers},
                input, limits);
            if (text)
                return scanIr(text->text);
        }
    }
    return fail(text.error());
}

Result<> checkOptions(const JobOptions& options) {
    for (const QString& variable : options.environment)
        if (variable.indexOf(u'=') < 1)
            return fail("--env '" + variable + "' sets no variable", "Write it as NAME=VALUE.");
    for (const QString& skip : options.skips)
        TRY(PassReference::parse(skip));
    return {};
}

/// IGC heeds these, so they are part of the job.
QStringList withAmbientIgcVariables(const QStringList& given) {
    QStringList variables;
    for (const QString& variable : QProcessEnvironment::systemEnvironment().toStringList())
        if (variable.startsWith("IGC_") && !given.contains(variable))
            variables << variable;
    return variables + given;
}

QString spirvTripleFor(const IrFacts& facts) {
    return facts.architecture() == "spir" || facts.architecture().startsWith("spirv32")
               ? "spirv32-unknown-unknown"
               : "spirv64-unknown-unknown";
}

/// Sets what can be told from SPIR-V before any compiler sees it.
Result<> inspectSpirv(Job& job) {
    const SpirvModule module = TRY(readSpirv(job.input));
    job.vectorCompiler = contains(module.text, "OpCapability VectorComputeINTEL");
    job.isShader = isShader(module);
    if (const QString finding = validate(module); !finding.isEmpty())
        job.input.notes << "spirv-val warns: " + finding;
    return {};
}

Result<> planForIntel(Job& job, const IrFacts& facts) {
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
        job.frontEnd = FrontEnd::SpirvBackEnd;
        job.triple = spirvTripleFor(facts);
        job.input.notes << "IGC cannot read opaque pointers, so LLVM's SPIR-V back end translates the module "
                           "first. That loses IGC's own metadata, most attributes and the debug info.";
    }
    job.options.environment = withAmbientIgcVariables(job.options.environment);
    job.typedPointers = true;
    job.vectorCompiler |= facts.vectorKernels || job.options.compilerOptions.contains("-vc-codegen");
    if (job.vectorCompiler && job.options.passes && !job.input.isLlvm())
        return fail("the vector compiler's passes can be run by name only on LLVM IR",
                    "Record the whole pipeline, and take the IR from `irscope show`.");
    if (job.vectorCompiler)
        job.reason += ", through the vector compiler";
    if (job.options.passes)
        job.reason += "; IGC's own passes, by name";
    // The setting gives way to what only a hosted compiler can do.
    Job preferred = job;
    preferred.options.ocloc = job.options.ocloc.isEmpty() ? preferredOcloc() : job.options.ocloc;
    const Result<Engine> engine = findEngine(0);
    if (engine && preferred.options.ocloc.isEmpty())
        return {};
    const Result<Job> dumping = throughOcloc(preferred);
    if (!dumping && !job.options.ocloc.isEmpty())
        return fail(dumping.error());
    job = dumping.value_or(job);
    return dumping || engine ? Result<>() : fail(engine.error());
}

Result<int> chooseLlvm(const Job& job, const IrFacts& facts) {
    if (job.options.llvm)
        return TRY(findEngine(std::max(*job.options.llvm, 1))).llvm;
    const bool needsNewBackEnd =
        job.needsLibclc || (job.generatesCode() && job.target.vendor->name == "spirv");
    if (facts.typedPointers && !needsNewBackEnd && findEngine(kTypedPointerLlvm))
        return kTypedPointerLlvm;
    const std::vector<Engine> engines = installedEngines();
    if (engines.empty() || engines.back().llvm == 0)
        return fail("no LLVM engine is installed",
                    "Install llvm-22-dev, or any from llvm-16-dev on, and build irscope again.");
    return engines.back().llvm;
}

Result<> planForLlvm(Job& job, const IrFacts& facts, const Limits& limits) {
    if (!job.options.ocloc.isEmpty())
        return fail("--ocloc is for Intel's compiler", "Leave it out, or choose a target such as intel:dg2.");
    if (job.input.format == Format::Mir && job.target.vendor == nullptr)
        return fail("the MIR does not say which GPU it is for",
                    "Give it a target, such as --target amdgpu:gfx1100.");
    job.options.codegen &= job.input.format != Format::Mir;
    job.frontEnd = job.input.isSpirv()                   ? FrontEnd::SpirvTranslator
                   : job.input.format == Format::OpenClC ? FrontEnd::Clang
                                                         : FrontEnd::None;
    job.vectorCompiler = false;
    job.needsLibclc = job.target.vendor != nullptr && !job.target.vendor->defaultDevice.isEmpty() &&
                      (job.frontEnd != FrontEnd::None || facts.architecture().startsWith("spir"));
    job.llvm = TRY(chooseLlvm(job, facts));
    if (job.needsLibclc)
        TRY(findLibclc(job));
    for (QString& plugin : job.options.plugins)
        plugin = QFileInfo(plugin).absoluteFilePath();
    job.typedPointers = facts.typedPointers && job.llvm <= kTypedPointerLlvm;
    if (facts.typedPointers)
        job.reason += job.typedPointers ? "; typed pointers kept" : "; typed pointers read as opaque";

    job.triple = facts.triple;
    if (const Vendor* vendor = job.target.vendor) {
        job.overridesTriple = vendorOf(facts.architecture()) != vendor;
        if (job.overridesTriple)
            job.triple = vendor->name == "spirv" ? spirvTripleFor(facts) : vendor->defaultTriple;
        describeDeviceToLlvm(job, facts, limits);
    }
    return {};
}

/// Sets the vendor, and the reason for it.
void chooseVendor(Job& job, const IrFacts& facts) {
    const Vendor* ofTriple = vendorOf(facts.architecture());
    const bool looksLikeIgc =
        ofTriple == &intel() || (ofTriple == nullptr && (facts.igcMetadata || facts.vectorKernels));
    const bool wantsLlvm = job.options.llvm || job.options.passes;
    if (job.input.isSpirv() || job.input.format == Format::OpenClC) {
        job.target.vendor = &intel();
        job.reason =
            job.input.isSpirv() ? "SPIR-V goes to Intel's compiler" : "OpenCL C goes to Intel's compiler";
    } else if (looksLikeIgc && !facts.opaquePointers && !wantsLlvm) {
        job.target.vendor = &intel();
        job.reason = ofTriple != nullptr ? "the triple is " + facts.triple : "the module has IGC's metadata";
    } else if (ofTriple != nullptr && !looksLikeIgc) {
        job.target.vendor = ofTriple;
        job.reason = "the triple is " + facts.triple;
    } else if (looksLikeIgc) {
        job.reason =
            wantsLlvm ? "LLVM's passes were asked for" : "Intel's compiler cannot read opaque pointers";
    } else {
        job.reason = facts.triple.isEmpty() ? "the module has no triple" : facts.triple + " is no GPU triple";
    }
}

/// Only SPIR and SPIR-V are for any target.
Result<> checkRetargeting(const Job& job, const IrFacts& facts) {
    const Vendor* from = vendorOf(facts.architecture());
    const Vendor* to = job.target.vendor;
    if (from == nullptr || to == nullptr || from == to || facts.architecture().startsWith("spir"))
        return {};
    return fail("IR for " + facts.triple + " cannot be compiled for " + to->name,
                "Use --target " + from->name + ", or have clang make LLVM IR for " + to->name + ".");
}

Result<Job> planDumps(Job job) {
    const importing::DumpFolder folder =
        TRY(importing::DumpFolder::open(job.input.path, job.options.program, /*needsModules=*/false));
    job.origin = Origin::Dumps;
    job.dumps = QFileInfo(QDir::cleanPath(job.input.path)).absoluteFilePath();
    job.input =
        folder.input().value_or(Input{.path = folder.files().front().program, .format = Format::Dumps});
    job.input.notes = {
        "These are dumps: dumping can change the generated code, and older releases of IGC write their "
        "!IGCMetadata back only between stages."};
    job.target = {.vendor = &intel(), .device = folder.device()};
    job.options = {.target = job.target.toString(),
                   .compilerOptions = folder.options(),
                   .program = folder.files().front().program};
    job.vectorCompiler = std::ranges::any_of(folder.files(), &DumpName::ofVectorCompiler);
    job.typedPointers = true;
    job.reason = "program " + job.options.program;
    return job;
}

Job planLog(Job job) {
    constexpr std::size_t kEnough = 1 << 20;
    const IrFacts facts = scanIr(std::string_view(job.input.bytes).substr(0, kEnough));
    job.origin = Origin::Log;
    job.options = {};
    job.triple = facts.triple;
    job.llvm = chooseLlvm(job, facts).value_or(0);
    if (const Vendor* vendor = vendorOf(facts.architecture()); vendor != nullptr && !vendor->usesIgc)
        job.target = {.vendor = vendor, .device = deviceNamedBy(facts, *vendor)};
    job.reason = "imported";
    return job;
}

/// Both are lists of NAME or NAME=VALUE.
QStringList withDefinitions(QStringList earlier, const QStringList& later) {
    const auto nameOf = [](const QString& definition) { return definition.section(u'=', 0, 0); };
    earlier.removeIf(
        [&](const QString& each) { return std::ranges::count(later, nameOf(each), nameOf) > 0; });
    return earlier + later;
}

} // namespace

Result<Job> planJob(Input input, JobOptions options, const std::stop_token& stop) {
    TRY(checkOptions(options));
    const Limits limits = limitsOf(options, stop);
    Job job{.input = std::move(input), .options = std::move(options), .directory = QDir::currentPath()};

    if (job.input.format == Format::Dumps)
        return planDumps(std::move(job));
    if (job.input.format == Format::Log)
        return planLog(std::move(job));

    IrFacts facts;
    if (job.input.format == Format::LlvmText || job.input.format == Format::Mir)
        facts = scanIr(job.input.bytes);
    else if (job.input.format == Format::LlvmBitcode)
        facts = TRY(factsOfBitcode(job.input, limits));
    else if (job.input.isSpirv())
        TRY(inspectSpirv(job));

    if (job.options.target.isEmpty()) {
        chooseVendor(job, facts);
    } else {
        job.target = TRY(Target::parse(job.options.target));
        job.reason = "the target was given";
    }
    TRY(checkRetargeting(job, facts));

    if (job.target.vendor != nullptr && job.target.device.isEmpty())
        chooseDevice(job, facts);
    TRY(job.target.usesIgc() ? planForIntel(job, facts) : planForLlvm(job, facts, limits));
    TRY(findFrontEnd(job));
    return job;
}

Result<Input> inputToRerun(const Job& job) {
    if (job.input.format == Format::Dumps || job.input.format == Format::Log)
        return fail("this import does not hold the compiler's input",
                    "Take a module from it, with `irscope show` or Edit the Module, and run that.");
    Input input = job.input;
    input.notes.clear();
    return input;
}

JobOptions optionsToRerun(const Job& job, const JobOptions& anew, QStringList& notes) {
    JobOptions options = job.givenOptions();
    options.program.clear(); // the stored input is the one that was picked
    const Result<Target> target = Target::parse(anew.target);
    if (target && target->usesIgc() != job.target.usesIgc() &&
        (options.llvm || options.passes || !options.skips.empty() || !options.plugins.empty() ||
         !options.ocloc.isEmpty())) {
        notes << "The recorded --llvm, --passes, --skip, --ocloc and plugins were another compiler's, and "
                 "are left out.";
        options.llvm.reset();
        options.passes.reset();
        options.skips.clear();
        options.plugins.clear();
        options.ocloc.clear();
    }
    const auto takeIfSet = [&](auto... members) {
        const JobOptions unset;
        ((options.*members = anew.*members != unset.*members ? anew.*members : options.*members), ...);
    };
    takeIfSet(&JobOptions::target, &JobOptions::llvm, &JobOptions::optLevel, &JobOptions::passes,
              &JobOptions::codegen, &JobOptions::debugify, &JobOptions::verifyEach,
              &JobOptions::compilerOptions, &JobOptions::skips, &JobOptions::timeoutSeconds,
              &JobOptions::memoryLimitMb, &JobOptions::ocloc, &JobOptions::plugins,
              &JobOptions::includeFolders, &JobOptions::runLine, &JobOptions::igcOpt,
              &JobOptions::ignoresRunLines);
    options.macros = withDefinitions(options.macros, anew.macros);
    options.environment = withDefinitions(options.environment, anew.environment);
    return options;
}

} // namespace irscope
