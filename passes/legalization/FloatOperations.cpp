// Arithmetic in bfloat goes through float, and there is no instruction for a remainder.
#include "passes/legalization/Rules.h"

namespace irscope::passes::legalization {
namespace {

using llvm::Instruction;
using llvm::Value;

bool isBfloat(const Value* value) {
    return value->getType()->getScalarType()->isBFloatTy();
}

bool isDouble(const Value* value) {
    return value->getType()->getScalarType()->isDoubleTy();
}

/// Null if the instruction needs no detour.
Value* throughFloat(Rewriter& rewriter, Instruction& instruction) {
    auto& build = rewriter.build;
    Value* operand = instruction.getOperand(0);
    llvm::Type* type = instruction.getType();
    const auto asFloat = [&] { return withElement(operand, build.getFloatTy()); };
    const auto opcode = static_cast<Instruction::CastOps>(instruction.getOpcode());
    switch (instruction.getOpcode()) {
    case Instruction::FPExt:
        if (!isDouble(&instruction))
            return nullptr;
        [[fallthrough]];
    case Instruction::FPToUI:
    case Instruction::FPToSI:
        return isBfloat(operand) ? build.CreateCast(opcode, build.CreateFPExt(operand, asFloat()), type)
                                 : nullptr;
    case Instruction::FPTrunc:
        if (!isDouble(operand))
            return nullptr;
        [[fallthrough]];
    case Instruction::UIToFP:
    case Instruction::SIToFP:
        return isBfloat(&instruction)
                   ? build.CreateFPTrunc(build.CreateCast(opcode, operand, asFloat()), type)
                   : nullptr;
    case Instruction::FNeg:
        if (!isBfloat(operand) || rewriter.platform.xe3p)
            return nullptr;
        return build.CreateFPTrunc(build.CreateFNegFMF(build.CreateFPExt(operand, asFloat()), &instruction),
                                   type);
    default: return nullptr;
    }
}

/// The fraction of a / s, times s, where s is b with the sign of a.
Value* remainder(llvm::IRBuilderBase& build, Value* a, Value* b) {
    Value* product = build.CreateFMul(a, b);
    Value* sameSign = build.CreateFCmpOGE(product, build.CreateFNeg(product));
    Value* divisor = build.CreateSelect(sameSign, b, build.CreateFNeg(b));
    Value* quotient =
        build.CreateFMul(a, build.CreateFDiv(llvm::ConstantFP::get(a->getType(), 1.0), divisor));
    Value* whole = build.CreateUnaryIntrinsic(llvm::Intrinsic::floor, quotient);
    return build.CreateFMul(build.CreateFSub(quotient, whole), divisor);
}

} // namespace

bool legalizeFloatOperation(Rewriter& rewriter, Instruction& instruction) {
    if (instruction.getOpcode() == Instruction::FRem &&
        (instruction.getType()->isFloatTy() || instruction.getType()->isHalfTy()))
        return rewriter.replace(
            instruction, remainder(rewriter.build, instruction.getOperand(0), instruction.getOperand(1)),
            "frem became a division and a floor, which approximate it");
    Value* result =
        llvm::isa<llvm::UnaryInstruction>(instruction) ? throughFloat(rewriter, instruction) : nullptr;
    return result != nullptr &&
           rewriter.replace(instruction, result,
                            llvm::Twine(instruction.getOpcodeName()) + " with bfloat now goes through float");
}

} // namespace irscope::passes::legalization
