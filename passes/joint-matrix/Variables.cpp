#include "passes/joint-matrix/Variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace irscope::passes::matrices {
namespace {

using llvm::dyn_cast;

/// The users of a pointer, and of its casts and phis.
llvm::SetVector<llvm::Value*> reachedFrom(llvm::Value& pointer) {
    llvm::SetVector<llvm::Value*> reached;
    reached.insert(&pointer);
    for (std::size_t next = 0; next < reached.size(); ++next)
        if (llvm::Value* value = reached[next];
            next == 0 || llvm::isa<llvm::BitCastInst, llvm::AddrSpaceCastInst, llvm::PHINode>(value))
            reached.insert(value->user_begin(), value->user_end());
    return reached;
}

} // namespace

void correctByteOffsets(llvm::Function& function, llvm::function_ref<llvm::Type*(llvm::Type*)> lower,
                        Context& context) {
    const llvm::DataLayout& layout = function.getParent()->getDataLayout();
    const auto loweredSize = [&](llvm::Type* type) {
        return static_cast<std::int64_t>(layout.getTypeAllocSize(lower(type)).getKnownMinValue());
    };
    llvm::SmallPtrSet<const llvm::Value*, 16> corrected;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
        llvm::Type* matrix = variable != nullptr
                                 ? findMatrix(variable->getAllocatedType(), /*throughPointers=*/false)
                                 : nullptr;
        if (matrix == nullptr)
            continue;
        for (llvm::Value* reached : reachedFrom(*variable)) {
            auto* user = llvm::cast<llvm::Instruction>(reached);
            const auto* address = dyn_cast<llvm::GetElementPtrInst>(user);
            const bool isOffset = address != nullptr && address->getSourceElementType()->isIntegerTy(8) &&
                                  address->getNumIndices() == 1;
            if (!isOffset && !user->isLifetimeStartOrEnd())
                continue;
            llvm::Use& operand = user->getOperandUse(isOffset ? 1 : 0);
            const auto* bytes = dyn_cast<llvm::ConstantInt>(operand);
            if (bytes == nullptr || bytes->getBitWidth() > 64 || !corrected.insert(user).second)
                continue;
            const std::int64_t now =
                isOffset ? bytes->getSExtValue() / layout.getPointerSize() * loweredSize(matrix)
                         : loweredSize(variable->getAllocatedType());
            context.remark(*user, llvm::Twine(isOffset ? "an offset" : "a lifetime") + " of " +
                                      llvm::Twine(bytes->getSExtValue()) + " bytes among matrices is now " +
                                      llvm::Twine(now));
            operand.set(
                llvm::ConstantInt::get(bytes->getType(), llvm::APInt(64, now).trunc(bytes->getBitWidth())));
        }
    }
}

void redescribe(llvm::AllocaInst& old, llvm::AllocaInst& lowered) {
    llvm::DIBuilder builder(*old.getModule());
    const llvm::DataLayout& layout = old.getModule()->getDataLayout();
    for (auto* declaration : compat::declarationsOf(&old)) {
        const llvm::DILocalVariable* described = declaration->getVariable();
        llvm::DIType* pointer = builder.createPointerType(nullptr, layout.getPointerSizeInBits(), 0,
                                                          std::nullopt, toText(*lowered.getType()));
        llvm::DILocalVariable* variable = builder.createAutoVariable(
            described->getScope(), described->getName(), described->getFile(), described->getLine(), pointer);
        builder.insertDbgValueIntrinsic(&lowered, variable, builder.createExpression(),
                                        declaration->getDebugLoc().get(),
                                        compat::before(compat::placeOf(*declaration)));
        declaration->eraseFromParent();
    }
}

} // namespace irscope::passes::matrices
