// Arithmetic that reports overflow or saturates, and the high half of a product.
#include "passes/legalization/Rules.h"

namespace irscope::passes::legalization {
namespace {

using llvm::APInt;
using llvm::Instruction;
using llvm::Value;

struct Checked {
    Value* result;
    Value* overflowed;
};

Value* constant(const Value* like, const APInt& value) {
    return llvm::ConstantInt::get(like->getType(), value);
}

/// The schoolbook product of 32-bit halves.
Value* highProduct64(llvm::IRBuilderBase& build, Value* u, Value* v, bool isSigned) {
    const auto low = [&](Value* x, const char* name) { return build.CreateAnd(x, 0xffffffffULL, name); };
    const auto high = [&](Value* x, const char* name) {
        return isSigned ? build.CreateAShr(x, 32, name) : build.CreateLShr(x, 32, name);
    };
    Value* uLow = low(u, "u.lo32");
    Value* uHigh = high(u, "u.hi32");
    Value* vLow = low(v, "v.lo32");
    Value* vHigh = high(v, "v.hi32");

    Value* w0 = build.CreateMul(uLow, vLow, "w0");
    Value* firstCross = build.CreateMul(uHigh, vLow);
    Value* t = build.CreateAdd(firstCross, build.CreateLShr(w0, 32, "w0.lo32"), "t");
    Value* secondCross = build.CreateMul(uLow, vHigh);
    Value* w1 = build.CreateAdd(secondCross, low(t, "t.lo32"), "w1");
    Value* top = build.CreateMul(uHigh, vHigh);
    top = build.CreateAdd(top, high(t, "t.hi32"));
    return build.CreateAdd(top, high(w1, "w1.lo32"), "uv");
}

Checked addSigned(Rewriter& rewriter, Instruction::BinaryOps opcode, Value* a, Value* b) {
    auto& literal = rewriter.literal;
    a = rewriter.literalBitCast(a, a->getType());
    b = rewriter.literalBitCast(b, b->getType());
    Value* result = literal.CreateBinOp(opcode, a, b);
    if (opcode == Instruction::Sub)
        b = literal.CreateNot(b);
    // It overflows where the operands have one sign and the result the other.
    Value* operandsDiffer = literal.CreateXor(a, b);
    Value* resultDiffers = literal.CreateXor(result, a);
    Value* sign = literal.CreateAnd(literal.CreateNot(operandsDiffer), resultDiffers);
    if (a->getType()->isIntOrIntVectorTy(8) && !rewriter.platform.byteArithmetic)
        return {result, literal.CreateIsNotNull(literal.CreateAnd(sign, APInt::getSignMask(8)))};
    return {result, literal.CreateIsNeg(sign)};
}

std::optional<Checked> multiply(llvm::IRBuilderBase& literal, Value* a, Value* b, bool isSigned) {
    const unsigned width = a->getType()->getScalarSizeInBits();
    if (width >= 32 && width != 64 && !a->getType()->isIntegerTy(32))
        return std::nullopt;
    Value* result = literal.CreateMul(a, b);
    if (width >= 32) {
        Value* high =
            width == 64
                ? highProduct64(literal, a, b, isSigned)
                : callByName(literal, isSigned ? "llvm.genx.GenISA.imulH.i32" : "llvm.genx.GenISA.umulH.i32",
                             a->getType(), {a, b}, "q_appx");
        Value* one = constant(a, APInt(width, 1));
        return Checked{result, isSigned ? literal.CreateICmpUGT(literal.CreateAdd(high, one), one)
                                        : literal.CreateIsNotNull(high)};
    }
    const unsigned wide = width <= 16 ? 32 : 64; // the whole product has to fit
    a = literal.CreateIntCast(a, a->getType()->getWithNewBitWidth(wide), isSigned);
    b = literal.CreateIntCast(b, a->getType(), isSigned);
    Value* product = literal.CreateMul(a, b);
    if (isSigned)
        product = literal.CreateAdd(product, constant(a, APInt::getOneBitSet(wide, width - 1)));
    return Checked{result, literal.CreateICmpUGE(product, constant(a, APInt::getOneBitSet(wide, width)))};
}

std::optional<Checked> compute(Rewriter& rewriter, const llvm::BinaryOpIntrinsic& call) {
    Value* a = call.getLHS();
    Value* b = call.getRHS();
    if (call.getBinaryOp() == Instruction::Mul)
        return multiply(rewriter.literal, a, b, call.isSigned());
    if (call.isSigned())
        return addSigned(rewriter, call.getBinaryOp(), a, b);
    Value* result = rewriter.literal.CreateBinOp(call.getBinaryOp(), a, b);
    return Checked{result, rewriter.literal.CreateICmp(call.getBinaryOp() == Instruction::Add
                                                           ? llvm::CmpInst::ICMP_ULT
                                                           : llvm::CmpInst::ICMP_UGT,
                                                       result, a)};
}

Value* saturate(llvm::IRBuilderBase& literal, const llvm::BinaryOpIntrinsic& call, const Checked& checked) {
    const unsigned width = call.getType()->getScalarSizeInBits();
    const bool adds = call.getBinaryOp() == Instruction::Add;
    Value* limit = constant(&call, adds ? APInt::getAllOnes(width) : APInt::getZero(width));
    if (call.isSigned()) {
        Value* max = constant(&call, APInt::getSignedMaxValue(width));
        Value* min = constant(&call, APInt::getSignedMinValue(width));
        Value* positive = literal.CreateICmpSLT(constant(&call, APInt::getZero(width)), call.getRHS());
        limit = literal.CreateSelect(positive, adds ? max : min, adds ? min : max);
    }
    return literal.CreateSelect(checked.overflowed, limit, checked.result);
}

/// The pair itself is built only for users that take it whole.
Value* distribute(llvm::IRBuilderBase& literal, Instruction& call, const Checked& checked) {
    for (llvm::User* user : llvm::to_vector(call.users()))
        if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(user)) {
            extract->replaceAllUsesWith(extract->getIndices().front() == 0 ? checked.result
                                                                           : checked.overflowed);
            extract->eraseFromParent();
        }
    if (call.use_empty())
        return nullptr;
    return literal.CreateInsertValue(
        literal.CreateInsertValue(llvm::UndefValue::get(call.getType()), checked.result, 0),
        checked.overflowed, 1);
}

bool expandHighProduct(Rewriter& rewriter, llvm::CallInst& call, bool isSigned) {
    const auto isWide = [](const Value* value) { return value->getType()->isIntegerTy(64); };
    if (rewriter.platform.fullInt64 || !isWide(&call) || call.arg_size() != 2 ||
        !llvm::all_of(call.args(), isWide))
        return false;
    return rewriter.replace(
        call, highProduct64(rewriter.build, call.getArgOperand(0), call.getArgOperand(1), isSigned),
        "the high half of a 64-bit product is now made from 32-bit halves");
}

} // namespace

bool legalizeOverflow(Rewriter& rewriter, Instruction& instruction) {
    if (const bool isSigned = isCallTo(&instruction, "llvm.genx.GenISA.imulH");
        isSigned || isCallTo(&instruction, "llvm.genx.GenISA.umulH"))
        return expandHighProduct(rewriter, llvm::cast<llvm::CallInst>(instruction), isSigned);

    auto* call = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&instruction);
    const std::optional<Checked> checked = call != nullptr ? compute(rewriter, *call) : std::nullopt;
    if (!checked)
        return false;
    return rewriter.replace(
        *call,
        llvm::isa<llvm::SaturatingInst>(call) ? saturate(rewriter.literal, *call, *checked)
                                              : distribute(rewriter.literal, *call, *checked),
        llvm::Intrinsic::getBaseName(call->getIntrinsicID()) + " became plain arithmetic and compares");
}

} // namespace irscope::passes::legalization
