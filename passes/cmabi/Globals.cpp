#include "passes/cmabi/Globals.h"

#include <llvm/IR/InstIterator.h>

namespace irscope::passes::cmabi {
namespace {

std::vector<llvm::Function*> definedCallees(llvm::Function& function) {
    std::vector<llvm::Function*> callees;
    for (llvm::Instruction& instruction : llvm::instructions(function))
        if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
            if (llvm::Function* callee = call->getCalledFunction();
                callee != nullptr && !callee->isDeclaration())
                callees.push_back(callee);
    return callees;
}

void collectUsers(const llvm::Constant& constant, llvm::SmallPtrSetImpl<const llvm::Function*>& functions) {
    for (const llvm::User* user : constant.users()) {
        if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
            functions.insert(instruction->getFunction());
        else if (!llvm::isa<llvm::GlobalValue>(user))
            collectUsers(*llvm::cast<llvm::Constant>(user), functions);
    }
}

} // namespace

bool isOnlyCalled(const llvm::Function& function) {
    function.removeDeadConstantUsers();
    return llvm::all_of(function.uses(), [&](const llvm::Use& use) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
        return call != nullptr && call->isCallee(&use) &&
               call->getFunctionType() == function.getFunctionType() && !call->isMustTailCall();
    });
}

bool hasFixedSignature(const llvm::Function& function) {
    return !isOnlyCalled(function) ||
           (function.getCallingConv() != llvm::CallingConv::SPIR_KERNEL && !function.hasLocalLinkage());
}

bool isLocalizable(const llvm::GlobalVariable& global) {
    const llvm::Type* type = global.getValueType();
    const bool isString =
        global.isConstant() && type->isArrayTy() && type->getArrayElementType()->isIntegerTy(8);
    return global.getAddressSpace() == 0 && type->isSized() && !isString &&
           !global.hasAttribute("genx_volatile") && !global.hasAttribute("VCPredefinedVariable");
}

std::vector<llvm::Function*> calleesFirst(llvm::Module& module) {
    std::vector<llvm::Function*> order;
    llvm::SmallPtrSet<const llvm::Function*, 32> seen;
    std::vector<std::pair<llvm::Function*, bool>> pending; // and whether its callees are done
    for (llvm::Function& function : llvm::reverse(module))
        if (!function.isDeclaration())
            pending.emplace_back(&function, false);
    while (!pending.empty()) {
        const auto [function, ready] = pending.back();
        pending.pop_back();
        if (ready) {
            order.push_back(function);
        } else if (seen.insert(function).second) {
            pending.emplace_back(function, true);
            const std::vector<llvm::Function*> callees = definedCallees(*function);
            for (llvm::Function* callee : llvm::reverse(callees))
                pending.emplace_back(callee, false);
        }
    }
    return order;
}

Globals::Globals(llvm::ArrayRef<llvm::Function*> functions) {
    if (functions.empty())
        return;
    for (llvm::GlobalVariable& global : functions.front()->getParent()->globals()) {
        llvm::SmallPtrSet<const llvm::Function*, 8> users;
        if (isLocalizable(global))
            collectUsers(global, users);
        for (const llvm::Function* user : users)
            needed_[user].insert(&global);
    }

    llvm::SmallPtrSet<const llvm::Function*, 32> fixed;
    for (const llvm::Function* function : functions)
        if (hasFixedSignature(*function))
            fixed.insert(function);
    // One round is enough unless there is recursion.
    for (bool grew = true; std::exchange(grew, false);)
        for (llvm::Function* caller : functions)
            for (const llvm::Function* callee : definedCallees(*caller))
                if (!fixed.contains(callee))
                    for (llvm::GlobalVariable* global : needed_.lookup(callee))
                        grew |= needed_[caller].insert(global);
}

void Globals::localize(llvm::Function& function, llvm::GlobalVariable& global, llvm::Value& storage) {
    storage_[{&function, &global}] = &storage;
    global.replaceUsesWithIf(&storage, [&](const llvm::Use& use) {
        const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
        return user != nullptr && user->getFunction() == &function;
    });
}

llvm::Value* Globals::storageIn(const llvm::Function& function, llvm::GlobalVariable& global) const {
    llvm::Value* storage = storage_.lookup({&function, &global});
    return storage != nullptr ? storage : &global;
}

void declareCopy(const llvm::GlobalVariable& global, llvm::AllocaInst& copy, llvm::Instruction& before) {
    llvm::DISubprogram* scope = copy.getFunction()->getSubprogram();
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> descriptions;
    global.getDebugInfo(descriptions);
    if (scope == nullptr || descriptions.empty())
        return;
    const llvm::DIGlobalVariable* described = descriptions.front()->getVariable();
    llvm::DIBuilder builder(*copy.getModule());
    llvm::DILocalVariable* variable = builder.createAutoVariable(
        scope, described->getName(), described->getFile(), /*LineNo=*/0, described->getType(),
        /*AlwaysPreserve=*/false, llvm::DINode::FlagArtificial, described->getAlignInBits());
    builder.insertDeclare(&copy, variable, descriptions.front()->getExpression(),
                          llvm::DILocation::get(copy.getContext(), scope->getScopeLine(), 0, scope),
                          compat::before(before));
}

} // namespace irscope::passes::cmabi
