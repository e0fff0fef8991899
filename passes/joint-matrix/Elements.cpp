// Reads and writes one of the elements that a work-item holds.
#include "passes/joint-matrix/Lowering.h"

namespace irscope::passes::matrices {
namespace {

using llvm::Value;

class Element {
public:
    Element(Lowering& lowering, const Operation& operation)
        : lowering_(lowering), build_(lowering.build), slice_(lowering.sliceOf(operation[Operand::Matrix])),
          whole_(lowering.lowered(operation[Operand::Matrix])), index_(operation[Operand::Index]) {}

    Value* read() {
        if (slice_.isSplit())
            return build_.CreateLoad(slice_.unit, addressFrom(base()));
        Value* unit = extract(unitIndex());
        return slice_.isPacked() ? build_.CreateTrunc(build_.CreateAShr(unit, offset()), bitsType()) : unit;
    }

    /// Returns the new slice.
    Value* write(Value* value) {
        if (slice_.isSplit()) {
            Value* memory = base();
            Value* address = addressFrom(memory);
            build_.CreateStore(lowering_.reinterpret(value, slice_.unit), address);
            return build_.CreateLoad(slice_.type, memory);
        }
        if (!slice_.isPacked())
            return insert(lowering_.reinterpret(value, slice_.unit), index_);

        Value* shift = offset();
        Value* position = unitIndex();
        Value* unit = extract(position);
        value = build_.CreateZExt(lowering_.reinterpret(value, bitsType()), slice_.unit);
        Value* ones = llvm::ConstantInt::get(
            slice_.unit, llvm::APInt::getLowBitsSet(slice_.unitBits(), slice_.matrix.bits()));
        unit = build_.CreateAnd(unit, build_.CreateNot(build_.CreateShl(ones, shift)));
        return insert(build_.CreateOr(unit, build_.CreateShl(value, shift)), position);
    }

private:
    bool isBareUnit() const { return slice_.type == slice_.unit; }
    llvm::Type* bitsType() { return build_.getIntNTy(slice_.matrix.bits()); }
    Value* number(unsigned value) { return lowering_.reinterpret(build_.getInt32(value), index_->getType()); }

    Value* unitIndex() {
        return slice_.isPacked() && !isBareUnit()
                   ? build_.CreateUDiv(index_, number(slice_.elementsPerUnit()))
                   : index_;
    }

    /// Of the element in its unit, in bits.
    Value* offset() {
        return build_.CreateZExtOrTrunc(
            build_.CreateMul(build_.CreateURem(index_, number(slice_.elementsPerUnit())),
                             number(slice_.matrix.bits())),
            slice_.unit);
    }

    Value* extract(Value* position) {
        return isBareUnit() ? whole_ : build_.CreateExtractElement(whole_, position, "matrix.element");
    }
    Value* insert(Value* unit, Value* position) {
        return isBareUnit() ? unit : build_.CreateInsertElement(whole_, unit, position);
    }

    /// A split slice is too large to index in registers.
    Value* base() {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(whole_))
            return load->getPointerOperand();
        llvm::AllocaInst* home = lowering_.homeOf(whole_);
        build_.CreateStore(whole_, home);
        return home;
    }

    Value* addressFrom(Value* memory) {
        return build_.CreateGEP(slice_.unit, lowering_.pointerAs(memory, slice_.unit), index_);
    }

    Lowering& lowering_;
    llvm::IRBuilderBase& build_;
    Slice slice_;
    Value* whole_;
    Value* index_;
};

} // namespace

Value* lowerElementRead(Lowering& lowering, const Operation& operation) {
    Value* element = lowering.reinterpret(Element(lowering, operation).read(), operation.call().getType());
    if (auto* last = llvm::dyn_cast<llvm::Instruction>(element))
        last->setMetadata(
            "joint_matrix_apply",
            llvm::MDNode::get(last->getContext(), llvm::ConstantAsMetadata::get(lowering.build.getTrue())));
    return element;
}

Value* lowerElementWrite(Lowering& lowering, const Operation& operation) {
    return Element(lowering, operation).write(operation[Operand::Value]);
}

} // namespace irscope::passes::matrices
