// Memory holds whole bytes, and is written in legal widths.
#include "passes/legalization/Rules.h"

#include <llvm/ADT/SetVector.h>

namespace irscope::passes::legalization {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Type;
using llvm::Value;

Type* pointerLike(const Value* pointer, Type* pointee) {
    return compat::pointerTo(pointee, pointer->getType()->getPointerAddressSpace());
}

void storeLike(Rewriter& rewriter, const llvm::StoreInst& old, Value* value, Value* pointer) {
    llvm::StoreInst* store =
        rewriter.build.CreateAlignedStore(value, pointer, old.getAlign(), old.isVolatile());
    if (!value->getType()->isVectorTy())
        store->setAtomic(old.getOrdering(), old.getSyncScopeID());
    store->copyMetadata(old);
}

Value* loadLike(Rewriter& rewriter, const llvm::LoadInst& old, Type* type, Value* pointer) {
    llvm::LoadInst* load = rewriter.build.CreateAlignedLoad(type, pointer, old.getAlign(), old.isVolatile());
    load->setAtomic(old.getOrdering(), old.getSyncScopeID());
    load->copyMetadata(old);
    if (type != old.getType())
        load->setMetadata(llvm::LLVMContext::MD_range, nullptr); // its bounds are of the old type
    return load;
}

bool splitStore(Rewriter& rewriter, llvm::StoreInst& store) {
    Type* type = store.getValueOperand()->getType();
    if (!type->isIntegerTy() || rewriter.isLegal(type) || store.isAtomic())
        return false;
    const unsigned width = type->getIntegerBitWidth();
    if (rewriter.context.settings().key("EnableTestSplitI64") != 0 &&
        llvm::is_contained(std::array{8U, 16U, 32U, 64U}, width))
        return false;
    unsigned piece = rewriter.layout.getLargestLegalIntTypeSizeInBits();
    while (piece >= 8 && width % piece != 0)
        piece /= 2;
    if (piece < 8)
        return false;

    Type* pieces = llvm::FixedVectorType::get(rewriter.build.getIntNTy(piece), width / piece);
    Value* value = rewriter.literalBitCast(store.getValueOperand(), pieces);
    Value* pointer = store.getPointerOperand();
    auto* fromInteger = dyn_cast<llvm::IntToPtrInst>(pointer);
    storeLike(rewriter, store, value,
              fromInteger != nullptr
                  ? rewriter.literal.CreateIntToPtr(fromInteger->getOperand(0), pointerLike(pointer, pieces))
                  : rewriter.literalBitCast(pointer, pointerLike(pointer, pieces)));
    rewriter.replace(store, nullptr, "store of " + toText(*type) + " became a store of " + toText(*pieces));
    if (fromInteger != nullptr)
        Rewriter::eraseIfUnused(fromInteger);
    return true;
}

bool legalizeStore(Rewriter& rewriter, llvm::StoreInst& store) {
    auto& build = rewriter.build;
    Value* value = store.getValueOperand();
    if (Value* chain = spellOut(rewriter, value)) {
        store.setOperand(0, chain);
        return rewriter.supersede(store, nullptr, "the constant vector of a store was spelled out");
    }
    if (!value->getType()->isIntegerTy(1))
        return splitStore(rewriter, store);
    Value* byte = build.CreateZExt(value, build.getInt8Ty());
    Value* pointer = store.getPointerOperand();
    storeLike(rewriter, store, byte, build.CreateBitCast(pointer, pointerLike(pointer, byte->getType())));
    return rewriter.replace(store, nullptr, "store of i1 became a store of i8");
}

/// The type with `i8` in place of each `i1`.
Type* withBytes(Type* type) {
    if (type->isIntOrIntVectorTy(1))
        return type->getWithNewBitWidth(8);
    if (type->isArrayTy())
        return llvm::ArrayType::get(withBytes(type->getArrayElementType()), type->getArrayNumElements());
    auto* record = dyn_cast<llvm::StructType>(type);
    if (record == nullptr)
        return type;
    const auto members = llvm::to_vector(llvm::map_range(record->elements(), withBytes));
    return record->elements().equals(members)
               ? type
               : llvm::StructType::get(type->getContext(), members, record->isPacked());
}

/// Between a type and the same with bytes. Aggregates are converted member by member.
Value* convert(llvm::IRBuilderBase& build, Value* value, Type* type) {
    if (value->getType() == type || !type->isAggregateType())
        return value->getType() == type ? value : build.CreateZExtOrTrunc(value, type);
    Value* result = llvm::UndefValue::get(type);
    const unsigned count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
    for (unsigned member = 0; member < count; ++member)
        result = build.CreateInsertValue(result,
                                         convert(build, build.CreateExtractValue(value, member),
                                                 llvm::ExtractValueInst::getIndexedType(type, member)),
                                         member);
    return result;
}

/// Moves the users of a pointer into an old variable over to the same place in the new one.
void moveUsers(Rewriter& rewriter, Instruction& old, Value* replacement) {
    auto& build = rewriter.build;
    for (llvm::User* each : llvm::SmallSetVector<llvm::User*, 8>(old.user_begin(), old.user_end())) {
        auto& user = *llvm::cast<Instruction>(each);
        if (rewriter.isDoomed(user) || llvm::isa<llvm::PHINode>(user))
            continue;
        rewriter.moveTo(user);
        auto* store = dyn_cast<llvm::StoreInst>(&user);
        if (auto* address = dyn_cast<llvm::GetElementPtrInst>(&user)) {
            const llvm::SmallVector<Value*> indices(address->indices());
            moveUsers(rewriter, user,
                      build.CreateGEP(withBytes(address->getSourceElementType()), replacement, indices));
        } else if (auto* load = dyn_cast<llvm::LoadInst>(&user)) {
            Value* bytes = loadLike(rewriter, *load, withBytes(load->getType()), replacement);
            load->replaceAllUsesWith(rewriter.alsoSweep(convert(build, bytes, load->getType())));
        } else if (store != nullptr && store->getValueOperand() != &old) {
            Value* value = store->getValueOperand();
            storeLike(rewriter, *store, convert(build, value, withBytes(value->getType())), replacement);
        } else if (llvm::isa<llvm::CastInst>(user)) {
            user.replaceAllUsesWith(
                rewriter.literal.Insert(llvm::CastInst::CreatePointerCast(replacement, user.getType())));
        } else {
            continue;
        }
        rewriter.eraseLater(user);
    }
    redirectMetadata(old, *replacement);
    // Calls and phis get the new pointer under the old type.
    rewriter.moveTo(old);
    const bool isNeeded = llvm::any_of(old.users(), [&](const llvm::User* user) {
        return !rewriter.isDoomed(*llvm::cast<Instruction>(user));
    });
    if (isNeeded)
        old.replaceAllUsesWith(build.CreatePointerCast(replacement, old.getType()));
}

} // namespace

bool legalizeMemory(Rewriter& rewriter, Instruction& instruction) {
    if (auto* store = dyn_cast<llvm::StoreInst>(&instruction))
        return legalizeStore(rewriter, *store);
    auto* load = dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || !load->getType()->isIntegerTy(1))
        return false;
    auto& build = rewriter.build;
    Value* pointer = build.CreateBitCast(load->getPointerOperand(),
                                         pointerLike(load->getPointerOperand(), build.getInt8Ty()));
    return rewriter.supersede(
        *load, build.CreateTrunc(loadLike(rewriter, *load, build.getInt8Ty(), pointer), load->getType()),
        "load of i1 became a load of i8");
}

bool legalizeBooleanVariable(Rewriter& rewriter, Instruction& instruction) {
    auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
    Type* type = variable != nullptr ? withBytes(variable->getAllocatedType()) : nullptr;
    if (variable == nullptr || type == variable->getAllocatedType())
        return false;
    moveUsers(rewriter, *variable,
              rewriter.build.CreateAlloca(type, variable->getAddressSpace(), variable->getArraySize()));
    rewriter.eraseLater(*variable);
    return rewriter.supersede(*variable, nullptr, "a variable that holds i1 now holds i8");
}

} // namespace irscope::passes::legalization
