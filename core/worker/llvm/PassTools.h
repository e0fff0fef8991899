// A pass builder that knows the built-in passes, with all that passes need around them to run as in `opt`.
#pragma once

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

namespace irscope::worker {

struct PassTools {
    PassTools(llvm::LLVMContext& context, llvm::TargetMachine* machine, bool verifyEach = false,
              const llvm::PipelineTuningOptions& tuning = {});

    llvm::LoopAnalysisManager loopAnalyses;
    llvm::FunctionAnalysisManager functionAnalyses;
    llvm::CGSCCAnalysisManager sccAnalyses;
    llvm::ModuleAnalysisManager moduleAnalyses;
    llvm::PassInstrumentationCallbacks callbacks;
    /// Among these is the one that keeps passes away from `optnone` functions.
    llvm::StandardInstrumentations standard;
    llvm::PassBuilder builder;
};

} // namespace irscope::worker
