#include "core/worker/llvm/Engine.h"

#include "core/worker/Debugify.h"
#include "core/worker/IrReader.h"
#include "core/worker/llvm/CodeGenerator.h"
#include "core/worker/llvm/Diagnostics.h"
#include "core/worker/llvm/Optimizer.h"
#include "core/worker/llvm/Targets.h"
#include "passes/Settings.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/CommandLine.h>

namespace irscope::worker {
namespace {

void applyOptions(Channel& channel) {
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

/// An AMDGPU function's attributes outrank `-mcpu`, so another device has to be written into them.
void retarget(llvm::Module& module, Recorder& recorder) {
    recorder.begin(recorder.pipeline().add({.name = "Retarget", .argument = "retarget", .builtIn = true}));
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute("target-cpu"))
            function.addFnAttr("target-cpu", recorder.channel().request().device);
        function.removeFnAttr("target-features");
    }
    recorder.finish();
}

[[noreturn]] void compile(Channel& channel) {
    const protocol::Request& request = channel.request();
    const bool optimizes = !request.passes || !request.passes->empty();
    applyOptions(channel);
    if (!request.device.empty() || request.codegen)
        checkTarget(channel);

    // The data layout has to be right while parsing: it decides the alignments that the text leaves out.
    const OwnedModule input = readModule(channel, [&](llvm::StringRef triple, llvm::StringRef layout) {
        const bool wanted =
            optimizes ? compat::kOptInfersDataLayout && layout.empty() && !request.asIgcOpt : request.codegen;
        return wanted ? dataLayoutOf(request.triple.empty() ? triple.str() : request.triple) : std::nullopt;
    });
    llvm::Module& module = *input.module;
    if (!request.triple.empty())
        module.setTargetTriple(compat::asTriple(request.triple));

    Recorder recorder(channel);
    reportDiagnostics(*input.context, recorder);
    std::optional<Optimizer> optimizer;
    if (optimizes)
        optimizer.emplace(module, recorder); // rejects a bad pipeline before the first step

    recorder.recordInput(module);
    if (request.retarget)
        retarget(module, recorder);
    if (request.debugify)
        debugify(module, &recorder);
    if (optimizer)
        optimizer->run();
    if (request.codegen)
        generateCode(module, recorder);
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
    channel.send(std::move(description));

    switch (channel.request().task) {
    case protocol::Task::Disassemble: disassemble(channel);
    case protocol::Task::ListPasses:
        channel.send(protocol::PassesListed{.names = Optimizer::passNames()});
        channel.done();
    case protocol::Task::Record:
    case protocol::Task::LinkAssembly:
    case protocol::Task::ShowModule: compile(channel);
    default: channel.done();
    }
}

} // namespace irscope::worker
