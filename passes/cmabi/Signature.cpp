#include "passes/cmabi/Signature.h"

#include <llvm/IR/Operator.h>

namespace irscope::passes::cmabi {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::Type;
using llvm::User;
using llvm::Value;

/// An intrinsic that takes an address as an integer.
struct Access {
    const char* callee;
    unsigned address;
    std::optional<unsigned> data; ///< the operand that is stored; else the result is loaded
};

constexpr auto kScalarAccesses = std::to_array<Access>({{"llvm.genx.gather.scaled", 4, {}},
                                                        {"llvm.genx.scatter.scaled", 4, 6},
                                                        {"llvm.genx.svm.block.ld", 0, {}},
                                                        {"llvm.genx.svm.block.st", 0, 1}});
constexpr auto kVectorAccesses =
    std::to_array<Access>({{"llvm.genx.svm.gather", 2, {}}, {"llvm.genx.svm.scatter", 2, 3}});

using Suggestions = llvm::SmallPtrSet<Type*, 2>;

void suggestByCalls(const Value& address, llvm::ArrayRef<Access> accesses, Suggestions& types) {
    for (const llvm::Use& use : address.uses())
        for (const Access& access : accesses) {
            const auto* call = dyn_cast<llvm::CallInst>(use.getUser());
            if (isCallTo(use.getUser(), access.callee) && use.getOperandNo() == access.address &&
                access.data.value_or(0) < call->arg_size())
                types.insert(access.data ? call->getArgOperand(*access.data)->getType() : call->getType());
        }
}

template <typename Kind>
const User* onlyUser(const Value* value) {
    return value != nullptr && value->hasOneUse() ? dyn_cast<Kind>(*value->user_begin()) : nullptr;
}

void suggestByInteger(const llvm::PtrToIntInst& address, Suggestions& types) {
    suggestByCalls(address, kScalarAccesses, types);
    const User* vector = onlyUser<llvm::InsertElementInst>(&address);
    if (vector == nullptr)
        return;
    suggestByCalls(*vector, kVectorAccesses, types);
    if (const User* offsets = onlyUser<llvm::BinaryOperator>(onlyUser<llvm::ShuffleVectorInst>(vector)))
        suggestByCalls(*offsets, kVectorAccesses, types);
}

bool storesTo(const User* user, const Value& pointer) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    return store != nullptr && store->getValueOperand() != &pointer;
}

Type* pointeeOf(const llvm::Argument& parameter) {
    if (Type* typed = compat::pointeeOf(parameter.getType()))
        return typed;
    if (parameter.hasByValAttr() || parameter.hasStructRetAttr())
        return parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getParamStructRetType();
    Suggestions types;
    for (const User* user : parameter.users()) {
        if (isa<llvm::LoadInst>(user))
            types.insert(user->getType());
        else if (storesTo(user, parameter))
            types.insert(user->getOperand(0)->getType());
        else if (const auto* element = dyn_cast<llvm::GetElementPtrInst>(user))
            types.insert(element->getSourceElementType());
        else if (const auto* address = dyn_cast<llvm::PtrToIntInst>(user))
            suggestByInteger(*address, types);
    }
    return types.size() == 1 ? *types.begin() : nullptr;
}

bool isOnlyGathered(const Value& address, llvm::SmallPtrSetImpl<const Value*>& seen) {
    return llvm::all_of(address.users(), [&](const User* user) {
        if (isa<llvm::InsertElementInst, llvm::ShuffleVectorInst, llvm::BinaryOperator>(user))
            return !seen.insert(user).second || isOnlyGathered(*user, seen);
        return isCallTo(user, "llvm.genx.svm.gather") || isCallTo(user, "llvm.genx.gather.scaled");
    });
}

bool isModified(const Value& pointer) {
    return llvm::any_of(pointer.users(), [](const User* user) {
        if (isa<llvm::BitCastInst, llvm::AddrSpaceCastInst, llvm::GetElementPtrInst>(user))
            return isModified(*user);
        llvm::SmallPtrSet<const Value*, 8> seen;
        return isa<llvm::PtrToIntInst>(user) ? !isOnlyGathered(*user, seen) : !isa<llvm::LoadInst>(user);
    });
}

bool isOnlyLoadedAndStored(const Value& pointer) {
    return llvm::all_of(pointer.users(), [&](const User* user) {
        const auto* element = dyn_cast<llvm::GetElementPtrInst>(user);
        if (isa<llvm::AddrSpaceCastInst, llvm::PtrToIntInst>(user) ||
            (element != nullptr && element->hasAllZeroIndices()))
            return isOnlyLoadedAndStored(*user);
        return isa<llvm::LoadInst>(user) || storesTo(user, pointer);
    });
}

/// A `getelementptr` that stays inside the first object that its pointer points at.
bool staysInside(const User* user) {
    const auto* element = dyn_cast<llvm::GetElementPtrInst>(user);
    if (element == nullptr || element->getNumIndices() == 0)
        return element != nullptr;
    const auto* first = dyn_cast<llvm::Constant>(element->getOperand(1));
    return first != nullptr && first->isNullValue();
}

bool isNumeric(const Type* type) {
    return !isa<llvm::ScalableVectorType>(type) && (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy());
}

bool isConvertible(const llvm::Argument& parameter, Type* pointee, const Settings& settings) {
    if (isNumeric(pointee) && !pointee->isVectorTy())
        return isOnlyLoadedAndStored(parameter);
    if (isNumeric(pointee))
        return llvm::all_of(parameter.users(), [](const User* user) {
            return !isa<llvm::GetElementPtrInst>(user) || staysInside(user);
        });

    const auto isPlain = [](const Type* member) { return isNumeric(member) || member->isPtrOrPtrVectorTy(); };
    if (!pointee->isStructTy() || !pointee->isSized() || !llvm::all_of(pointee->subtypes(), isPlain) ||
        parameter.getParent()->getParent()->getDataLayout().getTypeAllocSize(pointee).getKnownMinValue() >
            settings.maxByValueSize)
        return false;
    return parameter.hasStructRetAttr() || parameter.hasByValAttr() ||
           (!isModified(parameter) && llvm::all_of(parameter.users(), [](const User* user) {
               return isa<llvm::LoadInst>(user) || staysInside(user);
           }));
}

} // namespace

Parameter classify(const llvm::Argument& parameter, const Settings& settings) {
    Type* pointee = parameter.getType()->isPointerTy() ? pointeeOf(parameter) : nullptr;
    if (pointee == nullptr || !isConvertible(parameter, pointee, settings))
        return {};
    if (parameter.hasStructRetAttr())
        return {.pointee = pointee, .taken = false, .returned = true};
    return {.pointee = pointee, .returned = !parameter.hasByValAttr() && isModified(parameter)};
}

} // namespace irscope::passes::cmabi
