#include "core/worker/lowering/WideIntegers.h"

#include "core/worker/interpreter/Wave.h"

#include <llvm/IR/IntrinsicInst.h>

namespace irscope::worker::lowering {
namespace {

using Opcode = llvm::Instruction;

/// The immediate of a comparison is the first plus its predicate, and that of an intrinsic the second plus
/// its id. That of any other instruction is its opcode.
constexpr std::int64_t kComparison = 1000;
constexpr std::int64_t kIntrinsic = 2000;

struct WideValue {
    llvm::APInt bits;
    llvm::APInt undef;
    bool isPoison = false;
};

WideValue wideValueOf(const Wave& wave, const Operand& operand, int lane) {
    const unsigned piece = operand.type.bits;
    WideValue wide{.bits = llvm::APInt(operand.count * piece, 0),
                   .undef = llvm::APInt(operand.count * piece, 0)};
    for (std::uint32_t element = 0; element < operand.count; ++element) {
        const Value value = wave.in(operand, element)[lane];
        wide.bits.insertBits(value.bits, element * piece, piece);
        wide.undef.insertBits(value.undef, element * piece, piece);
        wide.isPoison |= value.isPoison;
    }
    return wide;
}

std::optional<llvm::APInt> resultOfIntrinsic(std::int64_t id, const llvm::APInt& left,
                                             const llvm::APInt& right) {
    const unsigned width = left.getBitWidth();
    switch (id) {
    case llvm::Intrinsic::ctlz: return llvm::APInt(width, width - left.getActiveBits());
    case llvm::Intrinsic::cttz: return llvm::APInt(width, width - left.reverseBits().getActiveBits());
    case llvm::Intrinsic::abs: return left.abs();
    case llvm::Intrinsic::bitreverse: return left.reverseBits();
    case llvm::Intrinsic::smin: return llvm::APIntOps::smin(left, right);
    case llvm::Intrinsic::smax: return llvm::APIntOps::smax(left, right);
    case llvm::Intrinsic::umin: return llvm::APIntOps::umin(left, right);
    case llvm::Intrinsic::umax: return llvm::APIntOps::umax(left, right);
    default: return std::nullopt;
    }
}

llvm::APInt wideResult(std::int64_t opcode, const llvm::APInt& left, const llvm::APInt& right,
                       unsigned width) {
    if (opcode >= kIntrinsic)
        return resultOfIntrinsic(opcode - kIntrinsic, left, right).value_or(left);
    switch (opcode) {
    case Opcode::Add: return left + right;
    case Opcode::Sub: return left - right;
    case Opcode::Mul: return left * right;
    case Opcode::UDiv: return left.udiv(right);
    case Opcode::SDiv: return left.sdiv(right);
    case Opcode::URem: return left.urem(right);
    case Opcode::SRem: return left.srem(right);
    case Opcode::Shl: return left.shl(right);
    case Opcode::LShr: return left.lshr(right);
    case Opcode::AShr: return left.ashr(right);
    case Opcode::SExt: return left.sext(width);
    default:
        return {1, llvm::ICmpInst::compare(left, right,
                                           static_cast<llvm::CmpInst::Predicate>(opcode - kComparison))
                       ? 1U
                       : 0U};
    }
}

void computeWide(Wave& wave, const Instruction& instruction) {
    const std::int64_t opcode = instruction.immediate;
    const bool isShift = opcode < kComparison && Opcode::isShift(opcode);
    const unsigned piece = instruction.result.type.bits;
    const unsigned width = instruction.result.count * piece;
    for (const int lane : EachLane{wave.active()}) {
        const WideValue left = wideValueOf(wave, instruction.operands.front(), lane);
        const WideValue right = wideValueOf(wave, instruction.operands.back(), lane);
        if (opcode < kComparison && Opcode::isIntDivRem(opcode) && right.bits.isZero()) {
            wave.fault(lane, Fault::Kind::Division, "divides by zero");
            continue;
        }
        const llvm::APInt bits = wideResult(opcode, left.bits, right.bits, width);
        llvm::APInt undef = left.undef.isZero() && right.undef.isZero() ? llvm::APInt(width, 0)
                                                                        : llvm::APInt::getAllOnes(width);
        if (opcode == Opcode::SExt || (isShift && right.undef.isZero()))
            undef = wideResult(opcode, left.undef, right.bits, width);
        for (std::uint32_t element = 0; element < instruction.result.count; ++element)
            wave.out(instruction.result, element)
                .set(lane,
                     {.bits = bits.extractBitsAsZExtValue(piece, element * piece),
                      .undef = undef.extractBitsAsZExtValue(piece, element * piece),
                      .isPoison = left.isPoison || right.isPoison || (isShift && right.bits.uge(width))});
    }
}

/// An unsigned sum or difference, and then whether it has wrapped.
void computeWithCarry(Wave& wave, const Instruction& instruction) {
    Instruction part = instruction;
    const Operand number = instruction.result.slice(0, instruction.result.count - 1);
    part.result = number;
    computeWide(wave, part);
    if (instruction.immediate == Opcode::Add)
        part.operands = {number, instruction.operands[0]};
    part.immediate = kComparison + static_cast<int>(llvm::CmpInst::ICMP_ULT);
    part.result = instruction.result.slice(number.count, 1);
    part.result.type = {.bits = 1};
    computeWide(wave, part);
}

} // namespace

std::optional<Operation> wideOperationOf(const llvm::Instruction& instruction) {
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
        return Operation{.run = computeWide,
                         .immediate = kComparison + static_cast<int>(comparison->getPredicate())};
    if (instruction.isBinaryOp() || instruction.getOpcode() == Opcode::SExt)
        return Operation{.run = computeWide, .immediate = instruction.getOpcode()};
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || call->arg_size() == 0 || call->getArgOperand(0)->getType()->isVectorTy())
        return std::nullopt;
    const llvm::Intrinsic::ID id = call->getIntrinsicID();
    if (id == llvm::Intrinsic::uadd_with_overflow || id == llvm::Intrinsic::usub_with_overflow)
        return Operation{.run = computeWithCarry,
                         .immediate = id == llvm::Intrinsic::uadd_with_overflow ? Opcode::Add : Opcode::Sub};
    if (resultOfIntrinsic(id, llvm::APInt(), llvm::APInt()))
        return Operation{.run = computeWide, .immediate = kIntrinsic + id};
    return std::nullopt;
}

} // namespace irscope::worker::lowering
