// Intrinsics on floating-point types that the hardware has for float alone, or not at all.
#include "passes/legalization/Rules.h"

namespace irscope::passes::legalization {
namespace {

using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

bool unwrapOperator(Rewriter& rewriter, llvm::CallInst& call) {
    constexpr auto kOperators =
        std::to_array<std::pair<unsigned, llvm::Instruction::BinaryOps>>({{1, llvm::Instruction::FAdd},
                                                                          {2, llvm::Instruction::FSub},
                                                                          {4, llvm::Instruction::FMul},
                                                                          {8, llvm::Instruction::FDiv}});
    const auto* code =
        call.arg_size() == 3 ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2)) : nullptr;
    const auto* known = llvm::find_if(
        kOperators, [&](const auto& each) { return code != nullptr && code->equalsInt(each.first); });
    if (known == kOperators.end() || !call.getType()->isFPOrFPVectorTy() ||
        call.getArgOperand(0)->getType() != call.getType() ||
        call.getArgOperand(1)->getType() != call.getType()) {
        rewriter.context.error(
            "GenISA.FPBinaryOperator takes two operands of its floating-point type, and 1, 2, 4 or 8",
            call.getFunction(), &call);
        return false;
    }
    rewriter.build.setFastMathFlags(call.getFastMathFlags());
    Value* result = rewriter.build.CreateBinOp(known->second, call.getArgOperand(0), call.getArgOperand(1));
    if (llvm::isa<llvm::Instruction>(result))
        result->takeName(&call);
    return rewriter.replace(call, result,
                            llvm::Twine("GenISA.FPBinaryOperator became ") +
                                llvm::Instruction::getOpcodeName(known->second));
}

Value* throughFloat(llvm::IRBuilderBase& build, llvm::IntrinsicInst& call) {
    llvm::Type* wide = withElement(&call, build.getFloatTy());
    llvm::SmallVector<Value*, 2> operands;
    for (Value* operand : call.args())
        operands.push_back(build.CreateFPExt(operand, wide));
    return build.CreateFPTrunc(build.CreateIntrinsic(call.getIntrinsicID(), {wide}, operands),
                               call.getType());
}

/// Clears the bits of the fraction, with one mask for each half.
Value* truncateDouble(llvm::IRBuilderBase& build, Value* value) {
    const auto number = [&](std::int32_t n) { return build.getInt32(static_cast<std::uint32_t>(n)); };
    Value* bits = build.CreateBitCast(value, build.getInt64Ty());
    Value* high = build.CreateTrunc(build.CreateLShr(bits, 32), build.getInt32Ty());
    Value* exponent =
        build.CreateAnd(build.CreateTrunc(build.CreateLShr(bits, 52), build.getInt32Ty()), 2047);

    Value* negated = build.CreateNSWSub(number(1023), exponent);
    Value* lowCount = build.CreateNSWAdd(negated, number(52));
    Value* highCount = build.CreateNSWAdd(negated, number(20));
    lowCount = build.CreateSelect(build.CreateICmpSGT(lowCount, number(32)), number(32), lowCount);
    highCount = build.CreateSelect(build.CreateICmpSGT(highCount, number(20)), number(20), highCount);
    lowCount = build.CreateSelect(build.CreateICmpSGT(lowCount, number(0)), lowCount, number(0));
    highCount = build.CreateSelect(build.CreateICmpSGT(highCount, number(0)), highCount, number(0));

    Value* lowMask = build.CreateShl(number(-1), build.CreateAnd(lowCount, 31));
    Value* highMask = build.CreateShl(number(-1), build.CreateAnd(highCount, 31));
    lowMask = build.CreateSelect(build.CreateICmpNE(lowCount, number(32)), lowMask, number(0));
    Value* belowOne = build.CreateICmpULT(exponent, number(1023));
    highMask = build.CreateSelect(belowOne, number(INT32_MIN), highMask);
    lowMask = build.CreateSelect(belowOne, number(0), lowMask);

    Value* low = build.CreateAnd(lowMask, build.CreateTrunc(bits, build.getInt32Ty()));
    high = build.CreateShl(build.CreateZExt(build.CreateAnd(highMask, high), bits->getType()), 32, "",
                           /*HasNUW=*/true);
    return build.CreateBitCast(build.CreateOr(high, build.CreateZExt(low, bits->getType())),
                               value->getType());
}

Value* roundDouble(llvm::IRBuilderBase& build, Value* value, Intrinsic::ID how) {
    Value* truncated = truncateDouble(build, value);
    if (how == Intrinsic::trunc)
        return truncated;
    Value* bits = build.CreateBitCast(value, build.getInt64Ty());
    Value* lostBits = build.CreateICmpNE(bits, build.CreateBitCast(truncated, bits->getType()));
    const bool down = how == Intrinsic::floor;
    Value* wentWrongWay =
        build.CreateAnd(lostBits, down ? build.CreateIsNeg(bits) : build.CreateIsNotNeg(bits));
    // Adding -0.0 keeps the sign of either zero.
    return build.CreateFAdd(truncated,
                            build.CreateSelect(wentWrongWay,
                                               llvm::ConstantFP::get(value->getType(), down ? -1.0 : 1.0),
                                               llvm::ConstantFP::get(value->getType(), -0.0)));
}

Value* copySign(llvm::IRBuilderBase& build, Value* magnitude, Value* sign) {
    const llvm::APInt signBit = llvm::APInt::getSignMask(magnitude->getType()->getScalarSizeInBits());
    Value* magnitudeBits = build.CreateBitCast(magnitude, build.getIntNTy(signBit.getBitWidth()));
    Value* signBits = build.CreateBitCast(sign, magnitudeBits->getType());
    magnitudeBits = build.CreateAnd(magnitudeBits, ~signBit);
    return build.CreateBitCast(build.CreateOr(magnitudeBits, build.CreateAnd(signBits, signBit)),
                               magnitude->getType());
}

bool legalizeCopySign(Rewriter& rewriter, llvm::IntrinsicInst& call) {
    if (llvm::isa<llvm::ScalableVectorType>(call.getType()))
        return false;
    auto& build = rewriter.build;
    Value* magnitude = call.getArgOperand(0);
    Value* sign = call.getArgOperand(1);
    const auto lane = [&](Value* index) {
        Value* oneMagnitude = build.CreateExtractElement(magnitude, index);
        return copySign(build, oneMagnitude, build.CreateExtractElement(sign, index));
    };
    auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call.getType());
    return rewriter.replace(
        call, vector != nullptr ? rewriter.byLanes(vector, lane, 64) : copySign(build, magnitude, sign),
        "llvm.copysign became operations on the bits");
}

} // namespace

bool legalizeFloatCall(Rewriter& rewriter, llvm::Instruction& instruction) {
    if (isCallTo(&instruction, "llvm.genx.GenISA.FPBinaryOperator"))
        return unwrapOperator(rewriter, llvm::cast<llvm::CallInst>(instruction));
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr)
        return false;
    const Intrinsic::ID id = call->getIntrinsicID();
    const llvm::Type* type = call->getType();
    if (id == Intrinsic::copysign)
        return legalizeCopySign(rewriter, *call);

    const bool rounds = id == Intrinsic::floor || id == Intrinsic::ceil || id == Intrinsic::trunc;
    const bool picks = id == Intrinsic::minnum || id == Intrinsic::maxnum;
    if (rounds && type->isDoubleTy())
        return rewriter.replace(*call, roundDouble(rewriter.build, call->getArgOperand(0), id),
                                Intrinsic::getBaseName(id) + " of double became operations on the bits");
    if ((rounds && (type->isHalfTy() || type->isBFloatTy())) ||
        (picks && type->getScalarType()->isBFloatTy()))
        return rewriter.replace(*call, throughFloat(rewriter.build, *call),
                                Intrinsic::getBaseName(id) + " now goes through float");
    return false;
}

} // namespace irscope::passes::legalization
