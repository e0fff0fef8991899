// The hardware has a reciprocal, and no division.
#include "passes/legalization/Rules.h"

#include <llvm/IR/PatternMatch.h>

namespace irscope::passes::legalization {
namespace {

using llvm::Value;

constexpr unsigned kFractionBits = 23;
constexpr unsigned kHugeExponent = 200; ///< biased; from here on, a reciprocal may be too small to keep

Value* number(const Value* like, double value) {
    return llvm::ConstantFP::get(like->getType(), value);
}

bool hasSafeReciprocal(const Value* divisor) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(divisor);
    if (constant == nullptr || !divisor->getType()->isFloatTy())
        return false;
    const std::uint64_t exponent =
        constant->getValue().bitcastToAPInt().extractBitsAsZExtValue(8, kFractionBits);
    return exponent >= 1 && exponent < kHugeExponent;
}

/// Scales a tiny or huge divisor into the range of the reciprocal, and makes x / x exactly 1.
Value* divideScaled(llvm::IRBuilderBase& build, Value* x, Value* y) {
    Value* bits = build.CreateBitCast(y, build.getInt32Ty());
    Value* exponent = build.CreateAnd(bits, 0x7f800000);
    Value* scale = build.CreateSelect(build.CreateIsNull(exponent), number(x, 0x1p32), number(x, 1.0));
    scale = build.CreateSelect(build.CreateICmpUGE(exponent, build.getInt32(kHugeExponent << kFractionBits)),
                               number(x, 0x1p-32), scale);
    Value* reciprocal = build.CreateFDiv(number(x, 1.0), build.CreateFMul(y, scale));
    Value* quotient = build.CreateFMul(build.CreateFMul(reciprocal, x), scale);

    Value* equal = build.CreateFCmpOEQ(x, y);
    Value* fraction = build.CreateAnd(bits, 0x007fffff);
    Value* noExponent = build.CreateIsNull(exponent);
    Value* special = build.CreateOr(noExponent, build.CreateIsNull(fraction));
    return build.CreateSelect(build.CreateAnd(equal, build.CreateNot(special)), number(x, 1.0), quotient);
}

Value* divide(llvm::IRBuilderBase& build, Value* x, Value* y) {
    if (build.getFastMathFlags().allowReciprocal() || hasSafeReciprocal(y))
        return build.CreateFMul(build.CreateFDiv(number(x, 1.0), y), x);
    if (x->getType()->isFloatTy())
        return divideScaled(build, x, y);
    Value* wideY = build.CreateFPExt(y, build.getFloatTy());
    Value* wideX = build.CreateFPExt(x, build.getFloatTy());
    return build.CreateFPTrunc(divide(build, wideX, wideY), x->getType());
}

} // namespace

bool expandDivision(Rewriter& rewriter, llvm::Instruction& instruction) {
    using namespace llvm::PatternMatch;
    const llvm::Type* type = instruction.getType();
    if (instruction.getOpcode() != llvm::Instruction::FDiv ||
        !(type->isFloatTy() || type->isHalfTy() || type->isBFloatTy()) || instruction.use_empty() ||
        match(instruction.getOperand(0), m_FPOne()))
        return false;
    rewriter.build.setFastMathFlags(instruction.getFastMathFlags());
    return rewriter.replace(instruction,
                            divide(rewriter.build, instruction.getOperand(0), instruction.getOperand(1)),
                            "fdiv became a multiplication by the reciprocal");
}

} // namespace irscope::passes::legalization
