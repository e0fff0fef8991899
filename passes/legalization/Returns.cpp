// A function gets one way out.
#include "passes/legalization/Rules.h"

namespace irscope::passes::legalization {

bool mergeReturns(llvm::Function& function, Context& context) {
    llvm::SmallVector<llvm::ReturnInst*> returns;
    for (llvm::BasicBlock& block : function)
        if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
            exit != nullptr && block.getTerminatingMustTailCall() == nullptr)
            returns.push_back(exit);
    if (returns.size() < 2)
        return false;

    llvm::BasicBlock* unified =
        llvm::BasicBlock::Create(function.getContext(), "UnifiedReturnBlock", &function);
    llvm::IRBuilder<> build(unified);
    llvm::PHINode* result = nullptr;
    if (!function.getReturnType()->isVoidTy())
        result = build.CreatePHI(function.getReturnType(), returns.size(), "UnifiedRetVal");
    build.CreateRet(result);

    for (llvm::ReturnInst* exit : returns) {
        if (result != nullptr)
            result->addIncoming(exit->getReturnValue(), exit->getParent());
        build.SetInsertPoint(exit);
        build.CreateBr(unified);
        exit->eraseFromParent();
    }
    context.remark(function, "merged " + llvm::Twine(returns.size()) + " returns into one");
    return true;
}

} // namespace irscope::passes::legalization
