#include "passes/joint-matrix/Lowering.h"

#include "passes/joint-matrix/Variables.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace irscope::passes::matrices {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// Old front ends copy a matrix, which is a typed pointer, as an integer.
bool isCopiedAsInteger(const Value* value) {
    const auto* integer = dyn_cast<llvm::PtrToIntInst>(value);
    return integer != nullptr && isMatrix(integer->getSrcTy()) &&
           llvm::all_of(integer->users(), [](const Value* user) {
               return llvm::isa<llvm::StoreInst>(user) &&
                      llvm::isa<llvm::BitCastInst>(llvm::getLoadStorePointerOperand(user));
           });
}

/// A matrix that was a typed pointer could be cast, compared and stepped from. A slice cannot.
bool needsMatrixAsPointer(const Instruction& instruction) {
    const auto isOne = [](const Value* value) { return value != nullptr && isMatrix(value->getType()); };
    if (llvm::isa<llvm::CastInst>(instruction))
        return isOne(&instruction) || isOne(instruction.getOperand(0));
    if (llvm::isa<llvm::CmpInst, llvm::GetElementPtrInst, llvm::AtomicCmpXchgInst, llvm::AtomicRMWInst>(
            instruction))
        return llvm::any_of(instruction.operands(), isOne);
    return isOne(llvm::getLoadStorePointerOperand(&instruction));
}

} // namespace

Lowering::Lowering(llvm::Function& function, const llvm::Function& subject, unsigned subGroupSize,
                   SliceTypes& types, const Clones& clones, Context& context)
    : context(context), platform(context.settings().platform), build(function.getContext()),
      function_(function), subject_(subject), subGroupSize_(subGroupSize), types_(types), clones_(clones) {}

void Lowering::run() {
    correctByteOffsets(function_, [&](llvm::Type* type) { return lowered(type); }, context);

    llvm::SetVector<llvm::BasicBlock*> blocks;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_))
        blocks.insert(block);
    for (llvm::BasicBlock& perhapsUnreachable : function_)
        blocks.insert(&perhapsUnreachable);
    std::vector<Instruction*> order;
    for (llvm::BasicBlock* block : blocks)
        for (Instruction& instruction : *block)
            if (involvesMatrix(instruction) ||
                (llvm::isa<llvm::StoreInst>(instruction) && isCopiedAsInteger(instruction.getOperand(0))))
                order.push_back(&instruction);

    waiting_.insert(order.begin(), order.end());
    for (Instruction* instruction : order)
        lowered(instruction);
    finish();
}

void Lowering::finish() {
    // Users that have nothing to do with matrices, debug info among them, move where the type allows it.
    for (Instruction* old : replaced_) {
        Value* replacement = lowered_.lookup(old);
        if (replacement != nullptr && replacement->getType() == old->getType())
            old->replaceAllUsesWith(replacement);
    }
    for (Instruction* old : replaced_)
        old->dropAllReferences();
    lowered_.clear();
    for (Instruction* old : replaced_)
        old->eraseFromParent();
    for (Value* value : maybeUnused_)
        if (value != nullptr && value->use_empty())
            llvm::cast<Instruction>(value)->eraseFromParent();
}

Value* Lowering::lowered(Value* value) {
    if (const auto known = lowered_.find(value); known != lowered_.end()) {
        if (known->second == nullptr && !value->getType()->isVoidTy()) {
            llvm::Value* placeholder = new llvm::FreezeInst(llvm::UndefValue::get(lowered(value->getType())));
            known->second = placeholder;
        }
        return known->second;
    }
    if (auto* constant = dyn_cast<llvm::Constant>(value))
        return loweredConstant(*constant);
    if (!waiting_.contains(value))
        return value;

    auto& instruction = *llvm::cast<Instruction>(value);
    lowered_[value] = nullptr;
    const llvm::IRBuilderBase::InsertPointGuard guard(build);
    build.SetInsertPoint(&instruction);
    Value* result = lower(instruction);
    if (auto* placeholder = llvm::cast_or_null<Instruction>(static_cast<Value*>(lowered_[value]))) {
        if (result == placeholder) // only in unreachable code
            result = llvm::UndefValue::get(result->getType());
        placeholder->replaceAllUsesWith(result);
        placeholder->deleteValue();
    }
    lowered_[value] = result;
    replaced_.push_back(&instruction);
    return result;
}

Value* Lowering::loweredConstant(llvm::Constant& constant) {
    llvm::Type* type = lowered(constant.getType());
    if (type == constant.getType())
        return &constant;
    if (constant.isNullValue())
        return llvm::Constant::getNullValue(type);
    if (type->isPointerTy() && !llvm::isa<llvm::UndefValue>(constant))
        return llvm::ConstantExpr::getPointerCast(&constant, type);
    if (!llvm::isa<llvm::UndefValue>(constant))
        error("A constant that holds a matrix must be undef or zero.");
    return llvm::UndefValue::get(type);
}

Value* Lowering::lower(Instruction& instruction) {
    if (const std::optional<Operation> operation = Operation::of(instruction)) {
        context.remark(instruction,
                       "lowered " + operation->name() + " for sub-groups of " + llvm::Twine(subGroupSize_));
        return lower(*operation);
    }
    if (storeThroughInteger(instruction))
        return nullptr;
    if (!needsMatrixAsPointer(instruction))
        return recreate(instruction);

    llvm::Type* type = lowered(instruction.getType());
    if (llvm::isa<llvm::CastInst>(instruction) && lowered(instruction.getOperand(0)->getType()) == type)
        return lowered(instruction.getOperand(0));
    if (!isCopiedAsInteger(&instruction))
        error(llvm::Twine("A matrix cannot take part in ") + instruction.getOpcodeName() +
              " as if it were a pointer.");
    return type->isVoidTy() ? nullptr : llvm::UndefValue::get(type);
}

Value* Lowering::lower(const Operation& operation) {
    using enum Operation::Kind;
    switch (operation.kind()) {
    case Prefetch: return lowerPrefetch(*this, operation);
    case MultiplyAdd: return lowerMultiplyAdd(*this, operation);
    case Fill: return lowerFill(*this, operation);
    case Length: return lowerLength(*this, operation);
    case Insert: return lowerElementWrite(*this, operation);
    case Extract: return lowerElementRead(*this, operation);
    case Coordinates: return lowerCoordinates(*this, operation);
    default: return lowerMemoryOperation(*this, operation);
    }
}

bool Lowering::storeThroughInteger(Instruction& instruction) {
    auto* store = dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr || !isCopiedAsInteger(store->getValueOperand()))
        return false;
    Value* slice = lowered(llvm::cast<Instruction>(store->getValueOperand())->getOperand(0));
    auto* cast = llvm::cast<Instruction>(store->getPointerOperand());
    Value* place = lowered(cast->getOperand(0));
    if (auto* recreated = dyn_cast<Instruction>(lowered(cast)))
        maybeUnused_.emplace_back(recreated);

    build.SetInsertPoint(cast);
    place = pointerAs(place, slice->getType());
    build.SetInsertPoint(store);
    build.CreateAlignedStore(slice, place, store->getAlign());
    context.remark(*store, "a matrix that was stored as an integer is now stored as its slice");
    return true;
}

Value* Lowering::recreate(Instruction& old) {
    Instruction* copy = old.clone();
    copy->mutateType(lowered(old.getType()));
    if (auto* variable = dyn_cast<llvm::AllocaInst>(copy))
        variable->setAllocatedType(lowered(variable->getAllocatedType()));
    if (auto* address = dyn_cast<llvm::GetElementPtrInst>(copy)) {
        address->setSourceElementType(lowered(address->getSourceElementType()));
        address->setResultElementType(lowered(address->getResultElementType()));
    }
    auto* call = dyn_cast<llvm::CallBase>(copy);
    for (llvm::Use& operand : copy->operands())
        if (call == nullptr || !call->isCallee(&operand) || !llvm::isa<llvm::Function>(operand))
            operand.set(lowered(operand.get()));
    build.Insert(copy, old.getName());
    if (call != nullptr)
        retarget(*call);
    if (auto* variable = dyn_cast<llvm::AllocaInst>(copy))
        redescribe(llvm::cast<llvm::AllocaInst>(old), *variable);
    context.remark(old, llvm::Twine(old.getOpcodeName()) + " now works on slices");
    return copy->getType()->isVoidTy() ? nullptr : copy;
}

void Lowering::retarget(llvm::CallBase& call) {
    auto* type = llvm::cast<llvm::FunctionType>(lowered(call.getFunctionType()));
    Value* callee = call.getCalledOperand();
    if (llvm::Function* clone = clones_.lookup(dyn_cast<llvm::Function>(callee))) {
        callee = clone;
        if (clone->getFunctionType() != type)
            error("The call of '" + clone->getName() +
                  "' is compiled for another sub group size than its callee.");
    }
    if (auto* constant = dyn_cast<llvm::Constant>(callee))
        callee = llvm::ConstantExpr::getPointerCast(
            constant, compat::pointerTo(type, callee->getType()->getPointerAddressSpace()));
    call.setCalledFunction(type, callee);
    call.setAttributes(types_.lower(call.getAttributes(), *type, subGroupSize_));
}

llvm::SmallVector<llvm::AllocaInst*> Lowering::temporaries(llvm::ArrayRef<llvm::Type*> types) {
    llvm::IRBuilder<> atStart(function_.getContext());
    moveToStart(atStart, function_);
    atStart.SetCurrentDebugLocation(build.getCurrentDebugLocation());
    llvm::SmallVector<llvm::AllocaInst*> variables;
    for (llvm::Type* type : types)
        variables.push_back(atStart.CreateAlloca(type, 0U));
    return variables;
}

llvm::AllocaInst* Lowering::homeOf(Value* slice) {
    llvm::AllocaInst*& home = homes_[slice];
    if (home == nullptr || home->getAllocatedType() != slice->getType())
        home = temporary(slice->getType());
    return home;
}

Value* Lowering::pointerAs(Value* pointer, llvm::Type* pointee) {
    return build.CreateBitCast(pointer,
                               compat::pointerTo(pointee, pointer->getType()->getPointerAddressSpace()));
}

Value* Lowering::reinterpret(Value* number, llvm::Type* type) {
    const unsigned from = number->getType()->getScalarSizeInBits();
    const unsigned to = type->getScalarSizeInBits();
    if (from != to)
        number =
            build.CreateZExtOrTrunc(build.CreateBitCast(number, build.getIntNTy(from)), build.getIntNTy(to));
    return build.CreateBitCast(number, type);
}

llvm::StringRef roleName(const Matrix& matrix) {
    return matrix.role == Role::A ? "PackedA_" : matrix.role == Role::B ? "PackedB_" : "Accumulator_";
}

std::string shapeName(const Matrix& matrix, const schema::Platform& platform) {
    return ((platform.wideDpas ? "SG16_" : "") + llvm::Twine(matrix.rows) + "x" +
            llvm::Twine(matrix.columns) + "_i" + llvm::Twine(matrix.bits()))
        .str();
}

} // namespace irscope::passes::matrices
