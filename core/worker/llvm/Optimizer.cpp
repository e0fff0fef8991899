#include "core/worker/llvm/Optimizer.h"

#include "core/worker/IrReader.h"
#include "core/worker/llvm/PassCallbacks.h"
#include "core/worker/llvm/Targets.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/Regex.h>

namespace irscope::worker {
namespace {

/// LLVM 16 learns the passes' command-line names only if it expects to print the pipeline.
void askForPassNames() {
    static_cast<llvm::cl::opt<bool>*>(llvm::cl::getRegisteredOptions()["print-pipeline-passes"])
        ->setValue(true);
}

std::vector<std::string> passNames(llvm::PassBuilder& builder) {
    std::string listing;
    llvm::raw_string_ostream out(listing);
    builder.printPassNames(out);
    llvm::SmallVector<llvm::StringRef, 0> lines;
    llvm::StringRef(listing).split(lines, '\n');

    std::vector<std::string> names;
    bool inPasses = false;
    for (llvm::StringRef line : lines) {
        if (!line.consume_front("  "))
            inPasses = line.contains("passes") && !line.contains("Machine");
        else if (inPasses)
            names.push_back(line.split('<').first.str());
    }
    return names;
}

protocol::Rejected explain(const std::string& error, llvm::PassBuilder& builder) {
    protocol::Rejected rejection{.cause = "--passes: " + error,
                                 .remedy = "Write the pipeline as for `opt -passes=`."};
    llvm::SmallVector<llvm::StringRef> match;
    if (!llvm::Regex("unknown [a-z ]*'([^']*)'").match(error, &match))
        return rejection;
    rejection.validNames = passNames(builder);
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
    std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(compat::tripleOf(module), "", 0);

    llvm::LoopAnalysisManager loopAnalyses;
    llvm::FunctionAnalysisManager functionAnalyses;
    llvm::CGSCCAnalysisManager sccAnalyses;
    llvm::ModuleAnalysisManager moduleAnalyses;
    llvm::PassInstrumentationCallbacks callbacks;
    /// Among these is the one that keeps passes away from `optnone` functions.
    llvm::StandardInstrumentations standard{module.getContext(), /*DebugLogging=*/false};
    PassCallbacks watcher{callbacks, recorder};
    llvm::PassBuilder builder{machine.get(), llvm::PipelineTuningOptions(), std::nullopt, &callbacks};
    llvm::ModulePassManager passes;
};

Optimizer::Optimizer(llvm::Module& module, Recorder& recorder) {
    askForPassNames();
    state_ = std::make_unique<State>(module, recorder);
    State& state = *state_;
    compat::registerInstrumentations(state.standard, state.callbacks, state.moduleAnalyses,
                                     state.functionAnalyses);
    state.builder.registerModuleAnalyses(state.moduleAnalyses);
    state.builder.registerCGSCCAnalyses(state.sccAnalyses);
    state.builder.registerFunctionAnalyses(state.functionAnalyses);
    state.builder.registerLoopAnalyses(state.loopAnalyses);
    state.builder.crossRegisterProxies(state.loopAnalyses, state.functionAnalyses, state.sccAnalyses,
                                       state.moduleAnalyses);

    const protocol::Request& request = recorder.channel().request();
    const std::string pipeline =
        request.passes.value_or("default<O" + std::to_string(request.optLevel) + ">");
    if (llvm::Error error = state.builder.parsePassPipeline(state.passes, pipeline))
        recorder.channel().reject(explain(llvm::toString(std::move(error)), state.builder));

    state.passes.printPipeline(llvm::nulls(), [&](llvm::StringRef type) {
        recorder.pipeline().mention(state.callbacks.getPassNameForClassName(type).str());
        return type;
    });
}

Optimizer::~Optimizer() = default;

void Optimizer::run() {
    State& state = *state_;
    Recorder& recorder = state.recorder;
    recorder.pipeline().enterStage("Optimize");
    llvm::codegen::setFunctionAttributes("", state.machine ? llvm::codegen::getFeaturesStr() : "",
                                         state.module);
    recorder.expectChanges();
    state.passes.run(state.module, state.moduleAnalyses);
    state.moduleAnalyses.clear();
    recorder.finishStage();

    if (const std::string complaint = verify(state.module); !complaint.empty()) {
        recorder.begin(recorder.pipeline().add({.name = "Module Verifier", .argument = "verify"}));
        recorder.abandon(protocol::Status::InvalidIr, complaint);
    }
}

} // namespace irscope::worker
