#include "passes/Building.h"

namespace irscope::passes {

std::string typeSuffix(llvm::Type* type, llvm::Module& module) {
    // LLVM does not export its mangling, but this intrinsic takes any type.
    constexpr llvm::Intrinsic::ID any = llvm::Intrinsic::is_constant;
    return llvm::Intrinsic::getName(any, {type}, &module).substr(llvm::Intrinsic::getBaseName(any).size());
}

llvm::CallInst* callByName(llvm::IRBuilderBase& builder, const llvm::Twine& callee, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments, const llvm::Twine& name) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const llvm::Value* argument : arguments)
        parameters.push_back(argument->getType());
    llvm::Module& module = *builder.GetInsertBlock()->getModule();
    return builder.CreateCall(
        module.getOrInsertFunction(callee.str(), llvm::FunctionType::get(result, parameters, false)),
        arguments, result->isVoidTy() ? "" : name);
}

bool isCallTo(const llvm::Value* value, llvm::StringRef callee) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    if (call == nullptr || call->getCalledFunction() == nullptr)
        return false;
    llvm::StringRef name = call->getCalledFunction()->getName();
    return name.consume_front(callee) && (name.empty() || name.front() == '.');
}

void moveToStart(llvm::IRBuilderBase& builder, llvm::Function& function) {
    builder.SetInsertPoint(&function.getEntryBlock(), function.getEntryBlock().begin());
    builder.SetCurrentDebugLocation({});
}

void redirectMetadata(llvm::Value& old, llvm::Value& replacement) {
    if (!old.isUsedByMetadata())
        return;
    // Metadata has no types, but LLVM asserts that they agree.
    llvm::Type* own = old.getType();
    old.mutateType(replacement.getType());
    llvm::ValueAsMetadata::handleRAUW(&old, &replacement);
    old.mutateType(own);
}

llvm::Function& createSuccessor(llvm::Function& old, llvm::FunctionType* type,
                                llvm::AttributeList attributes) {
    llvm::Function* successor = llvm::Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), successor);
    successor->copyAttributesFrom(&old);
    successor->setComdat(old.getComdat());
    successor->setAttributes(attributes);
    successor->copyMetadata(&old, 0);
    old.clearMetadata(); // a subprogram belongs to one function
    return *successor;
}

} // namespace irscope::passes
