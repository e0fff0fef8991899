#include "core/worker/llvm/Targets.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace irscope::worker {
namespace {

/// Every name of the forms gfx90a, gfx1100 and sm_80.
std::vector<std::string> likelyDevices() {
    std::vector<std::string> names;
    for (int family = 60; family < 130; ++family)
        for (const char model : llvm::StringRef("0123456789abcdef"))
            names.push_back("gfx" + std::to_string(family) + model);
    for (int version = 20; version < 100; ++version)
        names.push_back("sm_" + std::to_string(version));
    return names;
}

std::unique_ptr<llvm::MCSubtargetInfo> subtargetOf(const llvm::Target& target, const std::string& triple) {
    return std::unique_ptr<llvm::MCSubtargetInfo>(compat::createSubtarget(target, triple));
}

std::vector<std::string> devicesOf(const llvm::MCSubtargetInfo& subtarget) {
    std::vector<std::string> devices = compat::listedProcessors(subtarget);
    if (devices.empty())
        llvm::copy_if(likelyDevices(), std::back_inserter(devices),
                      [&](const std::string& name) { return subtarget.isCPUStringValid(name); });
    return devices;
}

} // namespace

void initializeTargets() {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();

    llvm::PassRegistry& registry = *llvm::PassRegistry::getPassRegistry();
    llvm::initializeCore(registry);
    llvm::initializeCodeGen(registry);
    llvm::initializeScalarOpts(registry);
    llvm::initializeVectorization(registry);
    llvm::initializeTransformUtils(registry);
}

std::vector<protocol::Backend> gpuBackends() {
    std::vector<protocol::Backend> backends;
    for (const std::string triple : {"amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda", "spirv64-unknown-unknown"})
        if (const llvm::Target* target = compat::findTarget(triple))
            backends.push_back({.architecture = triple.substr(0, triple.find('-')),
                                .devices = devicesOf(*subtargetOf(*target, triple))});
    return backends;
}

void checkTarget(Channel& channel) {
    const protocol::Request& request = channel.request();
    const llvm::Target* target = compat::findTarget(request.triple);
    if (target == nullptr)
        channel.reject({.cause = "LLVM " LLVM_VERSION_STRING " has no back end for " + request.triple,
                        .remedy = "Choose a newer one with --llvm; `irscope doctor` lists their back ends."});
    const auto subtarget = subtargetOf(*target, request.triple);
    if (!request.device.empty() && !subtarget->isCPUStringValid(request.device))
        channel.reject({.cause = "LLVM " LLVM_VERSION_STRING " knows no device '" + request.device + "'",
                        .remedy = "`irscope doctor` lists the devices.",
                        .unknownName = request.device,
                        .validNames = devicesOf(*subtarget)});
}

std::unique_ptr<llvm::TargetMachine> createTargetMachine(const std::string& triple, const std::string& device,
                                                         int optLevel) {
    const llvm::Target* target = compat::findTarget(triple);
    if (target == nullptr)
        return nullptr;
    llvm::TargetOptions options = llvm::codegen::InitTargetOptionsFromCodeGenFlags(llvm::Triple(triple));
    options.BinutilsVersion = llvm::TargetMachine::parseBinutilsVersion("");
    options.MCOptions.AsmVerbose = true;
    options.MCOptions.PreserveAsmComments = true;
    options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DefaultDwarfDirectory;
    return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
        compat::asTriple(triple), device, llvm::codegen::getFeaturesStr(), options,
        llvm::codegen::getExplicitRelocModel(), llvm::codegen::getExplicitCodeModel(),
        static_cast<compat::CodeGenLevel>(optLevel)));
}

std::optional<std::string> dataLayoutOf(const std::string& triple) {
    const auto machine = createTargetMachine(triple, "", 0);
    return machine ? std::optional(machine->createDataLayout().getStringRepresentation()) : std::nullopt;
}

} // namespace irscope::worker
