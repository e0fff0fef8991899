#include "core/worker/interpreter/operations/Elementwise.h"

#include <cmath>
#include <span>

namespace irscope::worker::interpreter {
namespace {

using Sources = std::span<const Register* const>;

/// Of one lane, in which some operand has uninitialised bits.
Bits undefOfResult(Element x, Sources sources, int lane) {
    const Value left = (*sources.front())[lane];
    const Value right = sources.size() > 1 ? (*sources[1])[lane] : Value();
    const Bits either = left.undef | right.undef;
    switch (x.instruction.undefRule) {
    case UndefRule::SameBits: return either;
    case UndefRule::And: return either & (left.bits | left.undef) & (right.bits | right.undef);
    case UndefRule::Or: return either & (~left.bits | left.undef) & (~right.bits | right.undef);
    case UndefRule::HigherBits: return either | (0 - either);
    case UndefRule::MovedAlike:
        if (right.undef == 0) {
            std::array<Bits, kMostLanes> moved{};
            x.operands[0] = sources.front()->undef.data();
            x.results = moved.data();
            x.lanes = only(lane);
            x.instruction.formula(x);
            return moved[lane];
        }
        break;
    case UndefRule::All: break;
    }
    return ~Bits{0};
}

/// What the fast-math flags make of special numbers.
void applyFastMath(Element& x, std::size_t operandCount) {
    const auto isExcluded = [&](Bits bits, Scalar type) {
        const double number = type.isFloat() ? toDouble(bits, type) : 0;
        return (x.has(Instruction::NoNans) && std::isnan(number)) ||
               (x.has(Instruction::NoInfinities) && std::isinf(number));
    };
    for (const int lane : EachLane{x.lanes}) {
        x.lane = lane;
        x.poisonIf(isExcluded(x.results[lane], x.type()));
        for (std::size_t index = 0; index < operandCount; ++index)
            x.poisonIf(isExcluded(x.u(index), x.types[index]));
    }
}

/// The sign of a NaN is open, and under `nsz` that of a zero. Hardware may flush a subnormal number, and an
/// operation that is fused with the next need not overflow.
void blurSpecialNumbers(Element& x) {
    for (const int lane : EachLane{x.lanes}) {
        const double number = toDouble(x.results[lane], x.type());
        if ((std::isnan(number) || (number == 0 && x.has(Instruction::NoSignedZeros))) &&
            x.takesOtherChoice())
            x.results[lane] ^= x.type().signBit();
        if (x.instruction.ulps > 0 && std::fabs(number) < smallestNormal(x.type()) && x.takesOtherChoice())
            x.results[lane] &= x.type().signBit();
        x.lane = lane;
        if (x.instruction.ulps > 0 && std::isinf(number) && std::isfinite(x.f(0)) && std::isfinite(x.f(1)) &&
            x.takesOtherChoice())
            --x.results[lane];
    }
}

void computeElement(Element& x, Sources sources, Register& result) {
    Lanes undefLanes = 0;
    x.poisoned = 0;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        x.operands[index] = sources[index]->bits.data();
        undefLanes |= sources[index]->undefLanes & x.lanes;
    }
    x.results = result.bits.data();
    x.instruction.formula(x);
    if (x.has(Instruction::NoNans) || x.has(Instruction::NoInfinities))
        applyFastMath(x, sources.size());
    if (x.isNoisy && x.type().isFloat())
        blurSpecialNumbers(x);

    // The bits that stand for undef are not the only ones that it could have, so they make no poison.
    Lanes poisonLanes = x.poisoned & ~undefLanes;
    for (const Register* source : sources)
        poisonLanes |= source->poisonLanes & x.lanes;
    for (const int lane : EachLane{undefLanes})
        result.undef[lane] = undefOfResult(x, sources, lane) & x.type().mask();
    result.undefLanes = (result.undefLanes & ~x.lanes) | undefLanes;
    result.poisonLanes = (result.poisonLanes & ~x.lanes) | poisonLanes;
}

} // namespace

void runElementwise(Wave& wave, const Instruction& instruction) {
    static const Register absent;
    const std::size_t count = std::min(instruction.operands.size(), Element::kMostOperands);
    Element x{.wave = wave, .instruction = instruction, .isNoisy = wave.run.isNoisy()};
    x.operands.fill(absent.bits.data());
    wave.run.outcome.isInexact |= instruction.ulps > 0;
    if (instruction.rounding != FE_TONEAREST)
        std::fesetround(instruction.rounding);
    std::array<const Register*, Element::kMostOperands> sources{};
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        for (std::size_t index = 0; index < count; ++index) {
            const Operand& operand = instruction.operands[index];
            sources[index] =
                element < operand.count || operand.count == 1 ? &wave.in(operand, element) : &absent;
            x.types[index] = operand.type;
        }
        x.lanes = wave.active();
        computeElement(x, Sources(sources.data(), count), wave.out(instruction.result, element));
    }
    if (instruction.rounding != FE_TONEAREST)
        std::fesetround(FE_TONEAREST);
}

void runPart(Wave& wave, const Instruction& whole, const Operation& part, const Operand& result,
             std::vector<Operand> operands) {
    Instruction instruction{part};
    instruction.result = result;
    instruction.operands = std::move(operands);
    instruction.flags = whole.flags;
    instruction.run(wave, instruction);
}

Value combine(Wave& wave, const Operation& operation, Scalar type, Value left, Value right) {
    Instruction instruction{operation};
    instruction.result.type = type;
    Value result;
    Element x{.wave = wave,
              .instruction = instruction,
              .operands = {&left.bits, &right.bits},
              .types = {type, type},
              .results = &result.bits,
              .lanes = 1,
              .isNoisy = wave.run.isNoisy()};
    operation.formula(x);
    wave.run.outcome.isInexact |= operation.ulps > 0;
    taint(result, left);
    taint(result, right);
    result.undef &= type.mask();
    return result;
}

} // namespace irscope::worker::interpreter
