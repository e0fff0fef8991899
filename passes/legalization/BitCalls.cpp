// The hardware reverses the bits of an `i32`, and swaps the bytes of the usual widths.
#include "passes/legalization/Rules.h"

namespace irscope::passes::legalization {
namespace {

using llvm::Value;

Value* swapBytes(llvm::IRBuilderBase& build, Value* value) {
    const unsigned width = value->getType()->getIntegerBitWidth();
    const unsigned wide = llvm::PowerOf2Ceil(width);
    Value* swapped =
        build.CreateUnaryIntrinsic(llvm::Intrinsic::bswap, build.CreateZExt(value, build.getIntNTy(wide)));
    return build.CreateTrunc(build.CreateLShr(swapped, wide - width), value->getType());
}

Value* reverseBits(llvm::IRBuilderBase& build, Value* value) {
    const auto reverse32 = [&](Value* word) {
        return callByName(build, "llvm.genx.GenISA.bfrev.i32", word->getType(), {word});
    };
    const auto shiftRight = [&](Value* bits, unsigned amount) {
        return amount == 0 ? bits : build.CreateLShr(bits, amount);
    };
    const unsigned width = value->getType()->getIntegerBitWidth();
    if (width <= 32)
        return build.CreateTrunc(
            shiftRight(reverse32(build.CreateZExt(value, build.getInt32Ty())), 32 - width), value->getType());

    Value* wide = build.CreateZExt(value, build.getInt64Ty());
    Value* low = build.CreateTrunc(wide, build.getInt32Ty());
    Value* high = build.CreateTrunc(build.CreateLShr(wide, 32), build.getInt32Ty());
    low = reverse32(low);
    high = reverse32(high);
    low = build.CreateShl(build.CreateZExt(low, wide->getType()), width - 32);
    high = shiftRight(build.CreateZExt(high, wide->getType()), 64 - width);
    return build.CreateTrunc(build.CreateOr(low, high), value->getType());
}

} // namespace

bool legalizeBitCall(Rewriter& rewriter, llvm::Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || llvm::isa<llvm::ScalableVectorType>(call->getType()))
        return false;
    const unsigned width = call->getType()->getScalarSizeInBits();
    const bool swaps =
        call->getIntrinsicID() == llvm::Intrinsic::bswap && width < 64 && !llvm::isPowerOf2_32(width);
    const bool reverses = call->getIntrinsicID() == llvm::Intrinsic::bitreverse && width <= 64;
    if (!swaps && !reverses)
        return false;

    auto& build = rewriter.build;
    const auto rewrite = swaps ? swapBytes : reverseBits;
    Value* operand = call->getArgOperand(0);
    const auto lane = [&](Value* index) {
        return rewrite(build, build.CreateExtractElement(operand, index));
    };
    auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call->getType());
    return rewriter.replace(
        *call, vector != nullptr ? rewriter.byLanes(vector, lane) : rewrite(build, operand),
        swaps ? "llvm.bswap now works on a wider integer" : "llvm.bitreverse became GenISA.bfrev");
}

} // namespace irscope::passes::legalization
