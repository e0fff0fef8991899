// Operations that need nothing of a matrix but its shape: filling one, its length, and an element's place.
#include "passes/joint-matrix/Lowering.h"

namespace irscope::passes::matrices {
namespace {

using llvm::Value;

Value* repeatInUnit(Lowering& lowering, Value* element, const Slice& slice) {
    if (!slice.isPacked())
        return lowering.reinterpret(element, slice.unit);
    auto& build = lowering.build;
    Value* one =
        build.CreateZExt(lowering.reinterpret(element, build.getIntNTy(slice.matrix.bits())), slice.unit);
    Value* all = one;
    for (unsigned position = 1; position < slice.elementsPerUnit(); ++position)
        all = build.CreateOr(build.CreateShl(one, position * slice.matrix.bits()), all);
    return all;
}

Value* repeatInSlice(llvm::IRBuilderBase& build, Value* unit, const Slice& slice) {
    if (slice.type == slice.unit)
        return unit;
    llvm::SmallVector<Value*, 2> vectors(
        slice.isSplit() ? 2 : 1,
        llvm::UndefValue::get(slice.isSplit() ? slice.type->getStructElementType(0) : slice.type));
    for (unsigned lane = 0; lane < (slice.isSplit() ? Slice::kHalfLength : slice.count); ++lane)
        for (Value*& vector : vectors)
            vector = build.CreateInsertElement(vector, unit, lane);
    if (!slice.isSplit())
        return vectors.front();
    return build.CreateInsertValue(build.CreateInsertValue(llvm::UndefValue::get(slice.type), vectors[0], 0),
                                   vectors[1], 1);
}

} // namespace

Value* lowerFill(Lowering& lowering, const Operation& operation) {
    auto& build = lowering.build;
    const Slice slice = lowering.sliceOf(&operation.call());
    llvm::Type* bits = build.getIntNTy(slice.matrix.bits());
    Value* value = operation[Operand::Value];
    if (value->getType()->isPointerTy())
        value = build.CreateLoad(bits, lowering.pointerAs(value, bits));
    if (!operation.isChecked())
        return repeatInSlice(build, repeatInUnit(lowering, value, slice), slice);

    llvm::AllocaInst* temporary = lowering.temporary(slice.type);
    Value* bytes = lowering.asBytes(temporary);
    callByName(build,
               "__builtin_spirv_OpJointMatrixFillCheckedINTEL_i" + llvm::Twine(slice.matrix.bits()) + "_i" +
                   llvm::Twine(slice.unitBits()) + "_k" + llvm::Twine(slice.matrix.columns) + "_wi" +
                   llvm::Twine(slice.count),
               build.getVoidTy(),
               {bytes, operation[Operand::Y], operation[Operand::X], operation[Operand::Height],
                operation[Operand::Width], lowering.reinterpret(value, bits)});
    return build.CreateLoad(slice.type, temporary);
}

Value* lowerLength(Lowering& lowering, const Operation& operation) {
    const Slice slice = lowering.sliceOf(operation[Operand::Matrix]);
    return lowering.reinterpret(lowering.build.getInt32(slice.count * slice.elementsPerUnit()),
                                operation.call().getType());
}

Value* lowerCoordinates(Lowering& lowering, const Operation& operation) {
    auto& build = lowering.build;
    const Matrix matrix = lowering.sliceOf(operation[Operand::Matrix]).matrix;
    return callByName(build,
                      "__builtin_spirv_OpJointMatrixGetCoordINTEL_" + roleName(matrix) +
                          shapeName(matrix, lowering.platform),
                      operation.call().getType(),
                      {build.CreateZExtOrTrunc(operation[Operand::Index], build.getInt32Ty())}, "get_coord");
}

} // namespace irscope::passes::matrices
