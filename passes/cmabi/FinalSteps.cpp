#include "passes/cmabi/Steps.h"

namespace irscope::passes::cmabi {
namespace {

bool isMask(const llvm::Type* type) {
    return type->isVectorTy() && type->isIntOrIntVectorTy(1);
}

bool holdsMask(const llvm::Type* type) {
    return type->isAggregateType() && llvm::any_of(type->subtypes(), [](const llvm::Type* member) {
               return isMask(member) || holdsMask(member);
           });
}

bool mayBeWritten(const llvm::Value& pointer) {
    return llvm::any_of(pointer.users(), [&](const llvm::User* user) {
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
            return store->getPointerOperand() == &pointer;
        return llvm::isa<llvm::GetElementPtrInst, llvm::CastInst>(user) ? mayBeWritten(*user)
                                                                        : !llvm::isa<llvm::LoadInst>(user);
    });
}

} // namespace

void markSimdControlFlow(llvm::Function& function, Context& context) {
    const auto mark = [&](const char* attribute) {
        function.addFnAttr(attribute);
        context.remark(function, llvm::Twine("marked as ") + attribute + ", for its vector of i1");
    };
    if (llvm::any_of(function.getFunctionType()->params(), isMask))
        mark("VC.SimdCFArg");
    if (function.getReturnType()->isStructTy() && holdsMask(function.getReturnType()))
        mark("VC.SimdCFRet");
}

void copyWrittenByValueParameters(llvm::Function& function, Context& context) {
    llvm::IRBuilder<> build(function.getContext());
    moveToStart(build, function);
    for (llvm::Argument& parameter : function.args()) {
        if (!parameter.hasByValAttr() || !mayBeWritten(parameter))
            continue;
        llvm::Type* type = parameter.getParamByValType();
        llvm::AllocaInst* copy = build.CreateAlloca(type, 0U, nullptr, parameter.getName() + ".byval");
        parameter.replaceAllUsesWith(build.CreateAddrSpaceCast(copy, parameter.getType()));

        const auto asBytes = [&](llvm::Value* pointer) {
            return build.Insert(new llvm::BitCastInst(
                pointer, compat::pointerTo(build.getInt8Ty(), pointer->getType()->getPointerAddressSpace())));
        };
        llvm::Value* destination = asBytes(copy);
        build.CreateMemCpy(destination, {}, asBytes(&parameter), {},
                           function.getParent()->getDataLayout().getTypeAllocSize(type).getKnownMinValue());
        context.remark(function, "by-value parameter " + llvm::Twine(parameter.getArgNo()) +
                                     " may be written, and now has a private copy");
    }
}

} // namespace irscope::passes::cmabi
