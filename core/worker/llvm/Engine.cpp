#include "core/worker/llvm/Engine.h"

#include "core/protocol/BuildId.h"
#include "core/worker/Debugify.h"
#include "core/worker/Diagnostics.h"
#include "core/worker/IrReader.h"
#include "core/worker/llvm/CodeGenerator.h"
#include "core/worker/llvm/MachineInput.h"
#include "core/worker/llvm/Optimizer.h"
#include "core/worker/llvm/Retarget.h"
#include "core/worker/llvm/Targets.h"
#include "core/worker/lowering/Versions.h"
#include "passes/Compat.h"
#include "passes/Settings.h"

#include "core/worker/llvm/Analyses.h"
#include "core/worker/llvm/LaunchBound.h"
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/CommandLine.h>

namespace irscope::worker {
namespace {

/// As opt's own option of that name.
const std::string& givenDataLayout() {
    static const llvm::cl::opt<std::string> option("data-layout");
    return option;
}

void applyOptions(Channel& channel) {
    givenDataLayout();
    std::vector<const char*> arguments{"llvm"};
    for (const std::string& option : channel.request().options)
        arguments.push_back(option.c_str());
    std::string complaint;
    llvm::raw_string_ostream out(complaint);
    if (!llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "", &out))
        channel.reject({.cause = "LLVM refuses the options: " +
                                 llvm::StringRef(complaint + channel.peekOutput()).trim().str(),
                        .remedy = "Give --options only what both opt and llc understand."});
}

/// Before the options are parsed, since a plugin may bring some.
std::vector<llvm::PassPlugin> loadPlugins(Channel& channel) {
    std::vector<llvm::PassPlugin> plugins;
    for (const std::string& path : channel.request().plugins) {
        llvm::Expected<llvm::PassPlugin> plugin = llvm::PassPlugin::Load(path);
        if (!plugin)
            channel.reject(
                {.cause = llvm::toString(plugin.takeError()),
                 .remedy =
                     "A plugin has to be built for the LLVM that loads it, which is " LLVM_VERSION_STRING
                     ". --llvm chooses another."});
        plugins.push_back(*plugin);
    }
    return plugins;
}

[[noreturn]] void compile(Channel& channel) {
    const protocol::Request& request = channel.request();
    const bool optimizes = !request.passes || !request.passes->empty();
    const std::vector<llvm::PassPlugin> plugins = loadPlugins(channel);
    applyOptions(channel);
    if (!request.device.empty() || request.codegen)
        checkTarget(channel);
    if (request.language == protocol::Language::Mir)
        compileMir(channel);

    // The data layout has to be right while parsing: it decides the alignments that the text leaves out.
    const auto leavesSpir = [&](llvm::StringRef triple) {
        return !request.library.empty() && isSpir(triple);
    };
    const OwnedModule input = readModule(
        channel, [&](llvm::StringRef triple, llvm::StringRef layout) -> std::optional<std::string> {
            if (!givenDataLayout().empty())
                return givenDataLayout();
            const bool wanted = optimizes
                                    ? compat::kOptInfersDataLayout && layout.empty() && !request.asIgcOpt
                                    : request.codegen;
            return wanted && !leavesSpir(triple)
                       ? dataLayoutOf(request.triple.empty() ? triple.str() : request.triple)
                       : std::nullopt;
        });
    channel.dropInput();
    const OwnedModule retargeted =
        leavesSpir(compat::tripleOf(*input.module)) ? retargetSpir(*input.module, channel) : OwnedModule();
    llvm::Module& module = retargeted.module ? *retargeted.module : *input.module;
    if (!request.triple.empty())
        module.setTargetTriple(compat::asTriple(request.triple));

    Recorder recorder(channel);
    reportDiagnostics(module.getContext(), recorder);
    if (request.task == protocol::Task::Analyze)
        analyzeAtPauses(recorder);
    std::optional<Optimizer> optimizer;
    if (optimizes) // this rejects a bad pipeline before the first step
        optimizer.emplace(module, recorder, [&](llvm::PassBuilder& builder) {
            for (const llvm::PassPlugin& plugin : plugins)
                plugin.registerPassBuilderCallbacks(builder);
        });

    recorder.recordInput(*input.module);
    if (retargeted.module) {
        recorder.begin(
            recorder.pipeline().add({.name = "Retarget", .argument = "retarget", .builtIn = true}));
        recorder.watch(module);
    }
    if (!request.library.empty())
        linkLibrary(module, recorder);
    if (request.retarget)
        retargetDevice(module, recorder);
    if (request.launchBound != 0)
        boundLaunches(module, recorder);
    if (request.debugify)
        debugify(module, &recorder);
    if (optimizer)
        optimizer->run();
    optimizer.reset();
    if (request.codegen)
        generateCode(module, recorder);
    else
        recorder.sendModule();
    recorder.complete();
}

} // namespace

void serveWithLlvm(Channel& channel) {
    static const llvm::codegen::RegisterCodeGenFlags codeGenFlags;
    initializeTargets();
    passes::registerOptions();

    protocol::Described description{.tools = {{.name = "LLVM", .version = LLVM_VERSION_STRING}}};
    if (channel.request().task == protocol::Task::Describe)
        description.backends = gpuBackends();
    else
        protocol::addBuildId(description.tools, "libLLVM");
    channel.send(std::move(description));

    switch (channel.request().task) {
    case protocol::Task::Disassemble: disassemble(channel);
    case protocol::Task::Execute:
    case protocol::Task::Validate: lowering::runKernel(channel);
    case protocol::Task::ListPasses:
        channel.send(
            protocol::PassesListed{.names = channel.request().options.empty()
                                                ? Optimizer::passNames()
                                                : Optimizer::namesOfClasses(channel.request().options)});
        channel.done();
    case protocol::Task::Record:
    case protocol::Task::Compile:
    case protocol::Task::Debug:
    case protocol::Task::Analyze:
    case protocol::Task::LinkAssembly:
    case protocol::Task::ShowModule: compile(channel);
    default: channel.done();
    }
}

} // namespace irscope::worker
