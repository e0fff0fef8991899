#include "passes/joint-matrix/AccessChains.h"

#include "passes/joint-matrix/Matrix.h"

#include <llvm/ADT/SetVector.h>

namespace irscope::passes::matrices {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// The matrix that lies at the address; null if none does.
llvm::Type* matrixAt(const Value* pointer) {
    llvm::Type* type = compat::pointeeOf(pointer->getType());
    while (type == nullptr && llvm::isa<llvm::BitCastInst, llvm::AddrSpaceCastInst>(pointer) &&
           llvm::cast<llvm::User>(pointer)->getOperand(0) != pointer)
        pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
    if (const auto* variable = dyn_cast<llvm::AllocaInst>(pointer); variable != nullptr && type == nullptr)
        type = variable->getAllocatedType();
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(pointer);
        address != nullptr && type == nullptr)
        type = address->getResultElementType();
    while (type != nullptr && type->isAggregateType() && type->getNumContainedTypes() > 0)
        type = type->getContainedType(0);
    return type != nullptr && isMatrix(type) ? type : nullptr;
}

/// The call, and all that its result reaches, each after its operand. Nothing if the pointer escapes.
std::optional<llvm::SetVector<Instruction*>> follow(llvm::CallInst& call) {
    llvm::SetVector<Instruction*> chain;
    chain.insert(&call);
    for (std::size_t next = 0; next < chain.size(); ++next) {
        Instruction* pointer = chain[next];
        if (llvm::isa<llvm::LoadInst>(pointer))
            continue;
        for (llvm::User* user : pointer->users()) {
            const auto* address = dyn_cast<llvm::GetElementPtrInst>(user);
            const auto* store = dyn_cast<llvm::StoreInst>(user);
            const bool isSamePlace = address != nullptr && address->hasAllZeroIndices();
            const bool storesThere = store != nullptr && store->getValueOperand() != pointer;
            if (!llvm::isa<llvm::BitCastInst, llvm::AddrSpaceCastInst, llvm::LoadInst>(user) &&
                !isSamePlace && !storesThere)
                return std::nullopt;
            chain.insert(llvm::cast<Instruction>(user));
        }
    }
    return chain;
}

void rewrite(llvm::CallInst& call, llvm::StringRef mangledOperands, Context& context) {
    const bool hasOperands = call.arg_size() >= 2 && call.getArgOperand(0)->getType()->isPointerTy();
    llvm::Type* type = hasOperands ? matrixAt(call.getArgOperand(0)) : nullptr;
    const auto chain = follow(call);
    if (!chain || (type == nullptr && !call.use_empty())) {
        context.error(type == nullptr
                          ? "__spirv_AccessChain call 1st argument must be pointer to target extension type"
                          : "The result of __spirv_AccessChain can only be loaded from and stored to",
                      call.getFunction(), &call);
        return;
    }
    context.remark(call, call.use_empty() ? "dropped an unused access chain"
                                          : "an access chain became reads and writes of an element");

    if (!call.use_empty()) {
        llvm::IRBuilder<> build(&call);
        Value* pointer = build.CreateBitCast(
            call.getArgOperand(0),
            compat::pointerTo(type, call.getArgOperand(0)->getType()->getPointerAddressSpace()));
        Value* matrix = build.CreateLoad(type, pointer);
        Value* index = call.getArgOperand(1);
        for (Instruction* user : *chain) {
            build.SetInsertPoint(user);
            if (llvm::isa<llvm::LoadInst>(user))
                user->replaceAllUsesWith(callByName(build,
                                                    "_Z28__spirv_VectorExtractDynamic" + mangledOperands,
                                                    user->getType(), {matrix, index}));
            else if (auto* store = dyn_cast<llvm::StoreInst>(user))
                build.CreateStore(callByName(build, "_Z27__spirv_VectorInsertDynamic" + mangledOperands, type,
                                             {matrix, store->getValueOperand(), index}),
                                  pointer);
        }
    }
    for (Instruction* followed : llvm::reverse(*chain))
        followed->eraseFromParent();
}

} // namespace

void rewriteAccessChains(llvm::Module& module, Context& context) {
    constexpr llvm::StringRef kMangledName = "_Z19__spirv_AccessChain";
    for (llvm::Function& function : module)
        if (function.isDeclaration() && function.getName().contains("__spirv_AccessChain"))
            for (llvm::User* user :
                 llvm::SmallSetVector<llvm::User*, 8>(function.user_begin(), function.user_end()))
                if (auto* call = dyn_cast<llvm::CallInst>(user);
                    call != nullptr && call->getCalledOperand() == &function)
                    rewrite(*call, function.getName().substr(kMangledName.size()), context);
}

} // namespace irscope::passes::matrices
