// An out-of-tree pass: it gives each addition the flag nsw.
#include "passes/Compat.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>

namespace {

struct NeverWrapPass : llvm::PassInfoMixin<NeverWrapPass> {
    static llvm::PreservedAnalyses run(llvm::Function& function,
                                       llvm::FunctionAnalysisManager& /*analyses*/) {
        for (llvm::Instruction& instruction : llvm::instructions(function))
            if (instruction.getOpcode() == llvm::Instruction::Add)
                instruction.setHasNoSignedWrap();
        return llvm::PreservedAnalyses::none();
    }
};

void registerPass(llvm::PassBuilder& builder) {
    builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes,
                                               llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if (name == "never-wrap")
            passes.addPass(NeverWrapPass());
        return name == "never-wrap";
    });
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {.APIVersion = LLVM_PLUGIN_API_VERSION,
            .PluginName = "never-wrap",
            .PluginVersion = "1",
            .RegisterPassBuilderCallbacks = registerPass};
}
