// Functions that the outside calls. They start with their own copies of the globals.
#include "passes/cmabi/Steps.h"

namespace irscope::passes::cmabi {

void makeLocalCopies(llvm::Function& function, Globals& globals, Context& context) {
    llvm::IRBuilder<> build(function.getContext());
    llvm::SmallVector<std::pair<llvm::GlobalVariable*, llvm::AllocaInst*>> copies;
    llvm::SmallVector<llvm::StoreInst*> initializations;
    for (llvm::GlobalVariable* global : globals.neededBy(function)) {
        llvm::Instruction& first = function.getEntryBlock().front();
        moveToStart(build, function);
        llvm::AllocaInst* copy =
            build.CreateAlloca(global->getValueType(), 0U, nullptr, global->getName() + ".local");
        copy->setAlignment(global->getAlign().valueOrOne());
        if (global->hasInitializer() && !llvm::isa<llvm::UndefValue>(global->getInitializer()))
            initializations.push_back(
                build.CreateAlignedStore(global->getInitializer(), copy, copy->getAlign()));
        declareCopy(*global, *copy, first);
        copies.emplace_back(global, copy);
        context.remark(function, "now has a local copy of @" + global->getName());
    }
    for (const auto& [global, copy] : copies)
        globals.localize(function, *global, *copy);
    // One global may start as the address of another, whose copy has to be there by then.
    for (llvm::StoreInst* store : initializations)
        if (auto* other = llvm::dyn_cast<llvm::AllocaInst>(store->getValueOperand());
            other != nullptr && store->comesBefore(other))
            other->moveBefore(function.getEntryBlock(), function.getEntryBlock().begin());
}

llvm::Function& widenBooleanParameters(llvm::Function& kernel, Context& context) {
    llvm::SmallVector<llvm::Type*> types(kernel.getFunctionType()->params());
    llvm::AttributeList attributes = kernel.getAttributes();
    for (unsigned index = 0; index < types.size(); ++index)
        if (types[index]->isIntOrIntVectorTy(1)) {
            types[index] = types[index]->getWithNewBitWidth(8);
            attributes = attributes.removeParamAttributes(kernel.getContext(), index);
        }
    if (kernel.getFunctionType()->params().equals(types))
        return kernel;
    kernel.removeDeadConstantUsers();
    if (!kernel.use_empty()) {
        context.error("a kernel with a boolean parameter cannot be called, or have its address taken",
                      &kernel);
        return kernel;
    }

    llvm::Function& widened = createSuccessor(
        kernel, llvm::FunctionType::get(kernel.getReturnType(), types, kernel.isVarArg()), attributes);
    widened.takeName(&kernel);
    widened.splice(widened.begin(), &kernel);
    redirectMetadata(kernel, widened);
    llvm::IRBuilder<> build(kernel.getContext());
    for (llvm::Argument& old : kernel.args()) {
        llvm::Argument* parameter = widened.getArg(old.getArgNo());
        parameter->takeName(&old);
        moveToStart(build, widened);
        old.replaceAllUsesWith(build.CreateTrunc(parameter, old.getType(), "tobool"));
    }
    context.remark(widened, "boolean parameters are now bytes");
    return widened;
}

} // namespace irscope::passes::cmabi
