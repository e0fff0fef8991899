#include "core/worker/llvm/Optimizer.h"

#include "core/worker/IrReader.h"
#include "core/worker/llvm/ClangPipeline.h"
#include "core/worker/llvm/PassCallbacks.h"
#include "core/worker/llvm/PassTools.h"
#include "core/worker/llvm/Targets.h"
#include "passes/Registration.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/Regex.h>

namespace irscope::worker {
namespace {

/// LLVM 16 learns the passes' command-line names only if it expects to print the pipeline.
void askForPassNames() {
    static_cast<llvm::cl::opt<bool>*>(llvm::cl::getRegisteredOptions()["print-pipeline-passes"])
        ->setValue(true);
}

protocol::Rejected explain(const std::string& error, llvm::PassBuilder& builder) {
    protocol::Rejected rejection{.cause = "--passes: " + error,
                                 .remedy = "Write the pipeline as for `opt -passes=`."};
    llvm::SmallVector<llvm::StringRef> match;
    if (!llvm::Regex("unknown [a-z ]*'([^']*)'").match(error, &match))
        return rejection;
    rejection.validNames = passes::passNames(builder);
    if (llvm::is_contained(rejection.validNames, match[1].str()))
        rejection.remedy =
            "That pass runs on another kind of unit than the first one in its list. Wrap each " +
            std::string("in module(...), function(...) or loop(...), as for `opt -passes=`.");
    else
        rejection.unknownName = match[1].str();
    return rejection;
}

} // namespace

struct Optimizer::State {
    State(llvm::Module& module, Recorder& recorder) : module(module), recorder(recorder) {}

    llvm::Module& module;
    Recorder& recorder;
    const protocol::Request& request = recorder.channel().request();
    std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(
        compat::tripleOf(module), llvm::codegen::getCPUStr(), request.clang ? request.optLevel : 0);
    PassTools tools{module.getContext(), machine.get(), /*verifyEach=*/false, tuningOf(request.clang)};
    PassCallbacks watcher{tools.callbacks, recorder};
    llvm::ModulePassManager passes;
};

Optimizer::Optimizer(llvm::Module& module, Recorder& recorder,
                     llvm::function_ref<void(llvm::PassBuilder&)> addPasses) {
    askForPassNames();
    state_ = std::make_unique<State>(module, recorder);
    State& state = *state_;
    llvm::PassBuilder& builder = state.tools.builder;
    addPasses(builder);
    // A plugin may bring analyses. Those that are registered already stay as they are.
    builder.registerModuleAnalyses(state.tools.moduleAnalyses);
    builder.registerCGSCCAnalyses(state.tools.sccAnalyses);
    builder.registerFunctionAnalyses(state.tools.functionAnalyses);
    builder.registerLoopAnalyses(state.tools.loopAnalyses);

    const protocol::Request& request = state.request;
    const std::string pipeline =
        request.passes.value_or("default<O" + std::to_string(request.optLevel) + ">");
    if (request.clang && !request.passes)
        state.passes = buildPipeline(builder, *request.clang);
    else if (llvm::Error error = request.asIgcOpt
                                     ? passes::parseMixedPipeline(builder, state.passes, pipeline)
                                     : builder.parsePassPipeline(state.passes, pipeline))
        recorder.channel().reject(explain(llvm::toString(std::move(error)), builder));

    state.passes.printPipeline(llvm::nulls(), [&](llvm::StringRef type) {
        recorder.pipeline().mention(state.tools.callbacks.getPassNameForClassName(type).str());
        return type;
    });
}

Optimizer::~Optimizer() = default;

std::vector<std::string> Optimizer::passNames() {
    llvm::LLVMContext context;
    PassTools tools(context, nullptr);
    return passes::passNames(tools.builder);
}

std::vector<std::string> Optimizer::namesOfClasses(const std::vector<std::string>& classes) {
    askForPassNames();
    llvm::LLVMContext context;
    const auto machine = createTargetMachine("amdgcn-amd-amdhsa", "", 0); // for the passes that it adds
    PassTools tools(context, machine.get());
    std::vector<std::string> names;
    names.reserve(classes.size());
    for (const std::string& name : classes)
        names.push_back(tools.callbacks.getPassNameForClassName(name).str());
    return names;
}

void Optimizer::run() {
    State& state = *state_;
    Recorder& recorder = state.recorder;
    recorder.pipeline().enterStage("Optimize", protocol::StageKind::Optimization);
    if (!state.request.clang)
        llvm::codegen::setFunctionAttributes(state.machine ? llvm::codegen::getCPUStr() : "",
                                             state.machine ? llvm::codegen::getFeaturesStr() : "",
                                             state.module);
    recorder.expectChanges();
    recorder.finishStage(); // so that no pass is blamed for the attributes that name the device
    state.passes.run(state.module, state.tools.moduleAnalyses);
    state.tools.moduleAnalyses.clear();
    recorder.finishStage();

    if (const std::string complaint = verify(state.module); !complaint.empty()) {
        recorder.begin(recorder.pipeline().add({.name = "Module Verifier", .argument = "verify"}));
        recorder.abandon(protocol::Status::InvalidIr, complaint);
    }
}

} // namespace irscope::worker
