#include "passes/Passes.h"
#include "passes/cmabi/Steps.h"

namespace irscope::passes {
namespace {

llvm::SmallPtrSet<const llvm::Value*, 8> kernelsOf(const llvm::Module& module) {
    llvm::SmallPtrSet<const llvm::Value*, 8> kernels;
    if (const llvm::NamedMDNode* list = module.getNamedMetadata("genx.kernels"))
        for (const llvm::MDNode* kernel : list->operands())
            if (kernel->getNumOperands() > 0)
                if (const auto* function =
                        llvm::mdconst::dyn_extract_or_null<llvm::Constant>(kernel->getOperand(0)))
                    kernels.insert(function->stripPointerCasts());
    return kernels;
}

} // namespace

bool applyCmAbi(llvm::Module& module, Context& context) {
    using namespace cmabi;
    const auto kernels = kernelsOf(module);
    const std::vector<llvm::Function*> functions = calleesFirst(module);
    for (llvm::Function* function : functions) {
        diagnoseOverlaps(*function, context);
        expandConstantExpressions(*function, context);
    }

    Globals globals(functions);
    std::vector<llvm::Function*> replaced;
    for (llvm::Function* old : functions) {
        llvm::Function* function = old;
        if (kernels.contains(old) || hasFixedSignature(*old))
            makeLocalCopies(*old, globals, context);
        else
            function = &rewriteSubroutine(*old, globals, context);
        if (kernels.contains(old))
            function = &widenBooleanParameters(*old, context);
        if (function != old)
            replaced.push_back(old);
    }
    // Only now: a new function must not get the address of one that the tables above still know.
    for (llvm::Function* old : replaced)
        old->eraseFromParent();

    for (llvm::Function* function : calleesFirst(module)) {
        markSimdControlFlow(*function, context);
        copyWrittenByValueParameters(*function, context);
    }
    return true;
}

} // namespace irscope::passes
