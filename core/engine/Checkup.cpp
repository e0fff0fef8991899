#include "core/engine/Checkup.h"

#include "core/Text.h"
#include "core/engine/Installation.h"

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

} // namespace

std::vector<Finding> checkInstallation() {
    std::set<int> engines{0, kTypedPointerLlvm, kCurrentLlvm};
    for (const Engine& engine : installedEngines())
        engines.insert(engine.llvm);
    std::vector<Finding> findings;
    std::ranges::transform(engines, std::back_inserter(findings), checkEngine);
    return findings;
}

} // namespace irscope
