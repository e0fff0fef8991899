#include "core/engine/Planner.h"

#include "core/Text.h"
#include "core/engine/Worker.h"
#include "core/input/IrFacts.h"
#include "core/input/Spirv.h"

#include <QDir>
#include <QProcessEnvironment>

namespace irscope {
namespace {

/// Bitcode does not say whether its pointers are typed, but an engine that keeps them so refuses the others.
Result<IrFacts> factsOfBitcode(const Input& input) {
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
                 .input = {.name = input.fileName().toStdString(), .bytes = input.bytes},
                 .typedPointers = typedPointers},
                input);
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

Result<> planForIntel(Job& job, const IrFacts& facts) {
    if (job.options.llvm)
        return fail("--llvm does not go with Intel's compiler, which brings its own LLVM",
                    "Leave out --llvm.");
    if (job.options.debugify && job.input.isSpirv())
        return fail("--debugify cannot add debug info to SPIR-V",
                    "Make the SPIR-V with -g, or open its source.");
    if (facts.opaquePointers)
        return fail("Intel's compiler reads LLVM IR only with typed pointers, and this has opaque ones (ptr)",
                    "Give it the program as SPIR-V or OpenCL C, or as IR from LLVM 14.");
    TRY(findEngine(0));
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
    return {};
}

Result<int> chooseLlvm(const Job& job, const IrFacts& facts) {
    if (job.options.llvm)
        return TRY(findEngine(std::max(*job.options.llvm, 1))).llvm;
    const bool needsNewBackEnd = job.generatesCode() && job.target.vendor->name == "spirv";
    if (facts.typedPointers && !needsNewBackEnd && findEngine(kTypedPointerLlvm))
        return kTypedPointerLlvm;
    const std::vector<Engine> engines = installedEngines();
    if (engines.empty() || engines.back().llvm == 0)
        return fail("no LLVM engine is installed",
                    "Install llvm-22-dev, or any from llvm-16-dev on, and build irscope again.");
    return engines.back().llvm;
}

Result<> planForLlvm(Job& job, const IrFacts& facts) {
    job.llvm = TRY(chooseLlvm(job, facts));
    job.typedPointers = facts.typedPointers && job.llvm <= kTypedPointerLlvm;
    if (facts.typedPointers)
        job.reason += job.typedPointers ? "; typed pointers kept" : "; typed pointers read as opaque";

    job.triple = facts.triple;
    if (const Vendor* vendor = job.target.vendor) {
        job.overridesTriple = vendorOf(facts.architecture()) != vendor;
        if (job.overridesTriple)
            job.triple = facts.architecture() == "spir" ? "spirv32-unknown-unknown" : vendor->defaultTriple;
        job.retargets = vendor->attributesOutrankDevice && !facts.devices.empty() &&
                        !facts.devices.contains(job.target.device);
    }
    return {};
}

/// Sets the vendor, and the reason for it.
void chooseVendor(Job& job, const IrFacts& facts) {
    const Vendor* ofTriple = vendorOf(facts.architecture());
    const bool looksLikeIgc =
        ofTriple == &intel() || (ofTriple == nullptr && (facts.igcMetadata || facts.vectorKernels));
    const bool wantsLlvm = job.options.llvm || job.options.passes;
    if (!job.input.isLlvm()) {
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

Result<> checkCrossing(const Job& job, const IrFacts& facts) {
    const Vendor* from = job.input.isLlvm() ? vendorOf(facts.architecture()) : &intel();
    const Vendor* to = job.target.vendor;
    const bool spirToSpirv = job.input.isLlvm() && from == &intel() && to != nullptr && to->name == "spirv";
    if (from == nullptr || to == nullptr || from == to || spirToSpirv)
        return {};
    const QString input = job.input.isLlvm()    ? "IR for " + facts.triple
                          : job.input.isSpirv() ? "SPIR-V"
                                                : "OpenCL C";
    return fail(input + " cannot be compiled for " + to->name,
                "Use --target " + from->name + ", or have clang make LLVM IR for " + to->name + ".");
}

} // namespace

Result<Job> planJob(Input input, JobOptions options) {
    TRY(checkOptions(options));
    Job job{.input = std::move(input), .options = std::move(options), .directory = QDir::currentPath()};

    IrFacts facts;
    if (job.input.format == Format::LlvmText)
        facts = scanIr(job.input.bytes);
    else if (job.input.format == Format::LlvmBitcode)
        facts = TRY(factsOfBitcode(job.input));
    else if (job.input.isSpirv())
        job.vectorCompiler = contains(TRY(readSpirv(job.input)).text, "OpCapability VectorComputeINTEL");

    if (job.options.target.isEmpty()) {
        chooseVendor(job, facts);
    } else {
        job.target = TRY(Target::parse(job.options.target));
        job.reason = "the target was given";
    }
    TRY(checkCrossing(job, facts));

    if (const Vendor* vendor = job.target.vendor; vendor != nullptr && job.target.device.isEmpty()) {
        const bool named =
            !facts.devices.empty() && !vendor->usesIgc && vendorOf(facts.architecture()) == vendor;
        job.target.device =
            named && !vendor->defaultDevice.isEmpty() ? facts.devices.front() : vendor->defaultDevice;
    }
    TRY(job.target.usesIgc() ? planForIntel(job, facts) : planForLlvm(job, facts));
    return job;
}

} // namespace irscope
