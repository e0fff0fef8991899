#include "core/engines/Checkup.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/Installation.h"
#include "core/support/Text.h"

#include <set>

namespace irscope {
namespace {

/// The newest LLVM that irscope is tested with.
constexpr int kCurrentLlvm = 22;

QString purposeOf(int llvm) {
    if (llvm == 0)
        return "OpenCL C, SPIR-V and SPIR IR with typed pointers, through Intel's compiler to vISA and Xe "
               "ISA";
    return llvm <= kTypedPointerLlvm
               ? "LLVM IR with typed or opaque pointers, through the optimiser and the back ends"
               : "LLVM IR from current compilers, through the optimiser and the back ends";
}

Finding checkEngine(int llvm) {
    Finding finding{.name = Engine{.llvm = llvm}.name() + " engine", .allows = purposeOf(llvm)};
    const Result<EngineDescription> description = findEngine(llvm).and_then(describe);
    if (!description) {
        finding.problem = description.error().cause;
        finding.remedy = description.error().remedy;
        return finding;
    }
    QStringList versions;
    for (const protocol::Tool& tool : description->tools)
        versions << toQString(tool.name + ' ' + tool.version);
    finding.available = true;
    finding.versions = versions.join(", ");
    finding.targets = description->targets;
    return finding;
}

/// What the newest LLVM needs to take other languages.
std::vector<Finding> checkRetargeting(int llvm) {
    Job job{.target = {.vendor = vendorOf("amdgcn")}, .llvm = llvm};
    std::vector<Finding> findings;
    const auto add = [&](const char* name, const char* allows, const Result<QString>& found) {
        findings.push_back({.name = name,
                            .available = found.has_value(),
                            .versions = found.value_or(QString()),
                            .allows = allows,
                            .problem = found ? QString() : found.error().cause,
                            .remedy = found ? QString() : found.error().remedy});
    };
    job.frontEnd = FrontEnd::Clang;
    add("clang", "OpenCL C to AMDGPU, NVPTX and SPIR-V", findFrontEnd(job));
    job.frontEnd = FrontEnd::SpirvTranslator;
    add("llvm-spirv", "SPIR-V to AMDGPU and NVPTX", findFrontEnd(job));
    add("libclc", "OpenCL's built-ins on AMDGPU and NVPTX", findLibclc(job));
    return findings;
}

} // namespace

std::vector<Finding> checkInstallation() {
    std::set<int> engines{0, kTypedPointerLlvm, kCurrentLlvm};
    int newest = 0;
    for (const Engine& engine : installedEngines())
        newest = *engines.insert(engine.llvm).first;
    std::vector<Finding> findings;
    std::ranges::transform(engines, std::back_inserter(findings), checkEngine);
    std::ranges::move(checkRetargeting(newest != 0 ? newest : kCurrentLlvm), std::back_inserter(findings));
    return findings;
}

} // namespace irscope
