#include "core/worker/llvm/PassTools.h"

#include "core/protocol/OptCommand.h"
#include "core/worker/Compat.h"
#include "passes/Registration.h"

#include <llvm/IR/DebugInfo.h>

namespace irscope::worker {
namespace {

struct StripDebugInfoPass : llvm::PassInfoMixin<StripDebugInfoPass> {
    static llvm::StringRef name() { return "Strip debug info"; }

    static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
        return llvm::StripDebugInfo(module) ? llvm::PreservedAnalyses::none()
                                            : llvm::PreservedAnalyses::all();
    }
};

} // namespace

PassTools::PassTools(llvm::LLVMContext& context, llvm::TargetMachine* machine, bool verifyEach,
                     const llvm::PipelineTuningOptions& tuning)
    : standard(context, /*DebugLogging=*/false, verifyEach),
      builder(machine, tuning, std::nullopt, &callbacks) {
    compat::registerInstrumentations(standard, callbacks, moduleAnalyses, functionAnalyses);
    builder.registerModuleAnalyses(moduleAnalyses);
    builder.registerCGSCCAnalyses(sccAnalyses);
    builder.registerFunctionAnalyses(functionAnalyses);
    builder.registerLoopAnalyses(loopAnalyses);
    builder.crossRegisterProxies(loopAnalyses, functionAnalyses, sccAnalyses, moduleAnalyses);

    passes::registerWith(builder);
    callbacks.addClassToPassName(StripDebugInfoPass::name(), protocol::kStripDebug);
    builder.registerPipelineParsingCallback(
        [](llvm::StringRef name, llvm::ModulePassManager& passes, auto /*inner*/) {
            if (name == protocol::kStripDebug)
                passes.addPass(StripDebugInfoPass());
            return name == protocol::kStripDebug;
        });
}

} // namespace irscope::worker
