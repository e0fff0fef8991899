// Out-of-tree passes, compiled as in a build of LLVM with assertions.
#undef NDEBUG
#include "passes/Compat.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Debug.h>

#include <cassert>

namespace {

/// Only an LLVM with assertions has this option itself.
void offerDebugOnly() {
    if (llvm::cl::getRegisteredOptions().count("debug-only") != 0) // NOLINT(*-contains): LLVM 16 has none
        return;
    static const llvm::cl::opt<std::string> option("debug-only",
                                                   llvm::cl::callback([](const std::string& type) {
                                                       llvm::DebugFlag = true;
                                                       llvm::setCurrentDebugType(type.c_str());
                                                   }));
}

/// Gives each addition the flag nsw, and asserts that there is no unsigned remainder.
struct NeverWrapPass : llvm::PassInfoMixin<NeverWrapPass> {
    static llvm::StringRef name() { return "NeverWrapPass"; }
    static llvm::PreservedAnalyses run(llvm::Function& function,
                                       llvm::FunctionAnalysisManager& /*analyses*/) {
        DEBUG_WITH_TYPE("never-wrap", llvm::dbgs() << "looking at " << function.getName() << '\n');
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            assert(instruction.getOpcode() != llvm::Instruction::URem && "a remainder is not expected");
            if (instruction.getOpcode() == llvm::Instruction::Add)
                instruction.setHasNoSignedWrap();
        }
        return llvm::PreservedAnalyses::none();
    }
};

/// Deletes a function's last barrier, which is a miscompile.
struct DropBarrierPass : llvm::PassInfoMixin<DropBarrierPass> {
    static llvm::StringRef name() { return "DropBarrierPass"; }
    static llvm::PreservedAnalyses run(llvm::Function& function,
                                       llvm::FunctionAnalysisManager& /*analyses*/) {
        llvm::Instruction* last = nullptr;
        for (llvm::Instruction& instruction : llvm::instructions(function))
            if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
                last = call->getCalledOperand()->getName().contains("barrier") ? &instruction : last;
        if (last != nullptr)
            last->eraseFromParent();
        return llvm::PreservedAnalyses::none();
    }
};

void registerPass(llvm::PassBuilder& builder) {
    builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes,
                                               llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if (name == "never-wrap")
            passes.addPass(NeverWrapPass());
        if (name == "drop-barrier")
            passes.addPass(DropBarrierPass());
        return name == "never-wrap" || name == "drop-barrier";
    });
    builder.registerVectorizerStartEPCallback(
        [](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) { passes.addPass(NeverWrapPass()); });
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    offerDebugOnly();
    return {.APIVersion = LLVM_PLUGIN_API_VERSION,
            .PluginName = "never-wrap",
            .PluginVersion = "1",
            .RegisterPassBuilderCallbacks = registerPass};
}
