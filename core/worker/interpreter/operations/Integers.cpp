// LLVM's instructions and intrinsics on integers, with the cases in which they give poison.
#include "core/worker/interpreter/operations/Integers.h"

namespace irscope::worker::interpreter {
namespace {

/// Does the arithmetic on both readings of the operands, for the flags that promise no overflow.
template <typename Arithmetic>
Bits wrapping(Element& x) {
    if (x.has(Instruction::NoSignedWrap))
        x.poisonIf(overflowsSigned(Arithmetic()(Int128{x.s(0)}, Int128{x.s(1)}), x.width()));
    if (x.has(Instruction::NoUnsignedWrap))
        x.poisonIf(Arithmetic()(UInt128{x.u(0)}, UInt128{x.u(1)}) > x.type().mask());
    return Arithmetic()(x.u(0), x.u(1));
}

/// The result and then the flag, as `llvm.sadd.with.overflow` has them.
template <typename Arithmetic, bool IsSigned>
void withOverflow(Wave& wave, const Instruction& instruction) {
    const std::uint32_t count = instruction.operands[0].count;
    Operand flags = instruction.result.slice(count, count);
    flags.type = {.bits = 1};
    runPart(wave, instruction, each([](Element& x) { return Arithmetic()(x.u(0), x.u(1)); }),
            instruction.result.slice(0, count), instruction.operands);
    runPart(wave, instruction, each([](Element& x) {
                return IsSigned
                           ? overflowsSigned(Arithmetic()(Int128{x.s(0)}, Int128{x.s(1)}), x.types[0].bits)
                           : Arithmetic()(UInt128{x.u(0)}, UInt128{x.u(1)}) > x.types[0].mask();
            }),
            flags, instruction.operands);
}

/// The immediate says whether it is signed.
void divide(Wave& wave, const Instruction& instruction) {
    const Scalar type = instruction.result.type;
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        for (const int lane : EachLane{wave.active()}) {
            const Value dividend = wave.in(instruction.operands[0], element)[lane];
            const std::optional<Bits> divisor =
                wave.decisive(wave.in(instruction.operands[1], element)[lane], lane, "a divisor");
            if (divisor == Bits{0})
                wave.fault(lane, Fault::Kind::Division, "divides by zero");
            else if (instruction.immediate != 0 && divisor == type.mask() && dividend.bits == type.signBit())
                wave.fault(lane, Fault::Kind::Division, "divides the smallest integer by -1");
        }
    }
    runElementwise(wave, instruction);
}

Operation division(Operation operation, bool isSigned) {
    operation.run = divide;
    return with(operation, isSigned ? 1 : 0);
}

/// Hardware takes the amount modulo the width, and so do the bits of the poison.
unsigned shiftAmount(Element& x) {
    x.poisonIf(x.u(1) >= x.width());
    return x.u(1) < x.width() ? x.u(1) : x.u(1) % x.width();
}

unsigned exactShiftAmount(Element& x) {
    const unsigned amount = shiftAmount(x);
    x.poisonIf(x.has(Instruction::Strict) && (x.u(0) & lowBits(amount)) != 0);
    return amount;
}

template <typename Relation, bool IsSigned>
Operation comparison() {
    return each([](Element& x) {
        x.poisonIf(x.has(Instruction::Strict) && (x.s(0) < 0) != (x.s(1) < 0));
        return IsSigned ? Relation()(x.s(0), x.s(1)) : Relation()(x.u(0), x.u(1));
    });
}

Bits reversed(Bits bits, unsigned width, unsigned unit) {
    Bits result = 0;
    for (unsigned at = 0; at < width; at += unit)
        result = result << unit | (bits >> at & lowBits(unit));
    return result;
}

void addArithmetic(Table& table) {
    table["add"] = each([](Element& x) { return wrapping<std::plus<>>(x); }, UndefRule::HigherBits);
    table["sub"] = each([](Element& x) { return wrapping<std::minus<>>(x); }, UndefRule::HigherBits);
    table["mul"] = each([](Element& x) { return wrapping<std::multiplies<>>(x); }, UndefRule::HigherBits);
    table["udiv"] = division(each([](Element& x) {
                                 x.poisonIf(x.has(Instruction::Strict) && x.u(0) % x.u(1) != 0);
                                 return x.u(0) / x.u(1);
                             }),
                             false);
    table["sdiv"] = division(each([](Element& x) {
                                 x.poisonIf(x.has(Instruction::Strict) && x.s(0) % x.s(1) != 0);
                                 return x.s(0) / x.s(1);
                             }),
                             true);
    table["urem"] = division(each([](Element& x) { return x.u(0) % x.u(1); }), false);
    table["srem"] = division(each([](Element& x) { return x.s(0) % x.s(1); }), true);

    table["llvm.sadd.with.overflow"] = {withOverflow<std::plus<>, true>};
    table["llvm.uadd.with.overflow"] = {withOverflow<std::plus<>, false>};
    table["llvm.ssub.with.overflow"] = {withOverflow<std::minus<>, true>};
    table["llvm.usub.with.overflow"] = {withOverflow<std::minus<>, false>};
    table["llvm.smul.with.overflow"] = {withOverflow<std::multiplies<>, true>};
    table["llvm.umul.with.overflow"] = {withOverflow<std::multiplies<>, false>};
    table["llvm.sadd.sat"] =
        each([](Element& x) { return saturated(Int128{x.s(0)} + x.s(1), x.type(), true); });
    table["llvm.ssub.sat"] =
        each([](Element& x) { return saturated(Int128{x.s(0)} - x.s(1), x.type(), true); });
    table["llvm.uadd.sat"] =
        each([](Element& x) { return saturated(Int128{x.u(0)} + x.u(1), x.type(), false); });
    table["llvm.usub.sat"] =
        each([](Element& x) { return saturated(Int128{x.u(0)} - x.u(1), x.type(), false); });
    table["llvm.smin"] = each([](Element& x) { return std::min(x.s(0), x.s(1)); });
    table["llvm.smax"] = each([](Element& x) { return std::max(x.s(0), x.s(1)); });
    table["llvm.umin"] = each([](Element& x) { return std::min(x.u(0), x.u(1)); });
    table["llvm.umax"] = each([](Element& x) { return std::max(x.u(0), x.u(1)); });
    table["llvm.scmp"] = each([](Element& x) { return x.s(0) < x.s(1) ? -1 : x.s(0) > x.s(1) ? 1 : 0; });
    table["llvm.ucmp"] = each([](Element& x) { return x.u(0) < x.u(1) ? -1 : x.u(0) > x.u(1) ? 1 : 0; });
    table["llvm.abs"] = each([](Element& x) {
        x.poisonIf(x.u(1) != 0 && x.u(0) == x.type().signBit());
        return x.s(0) < 0 ? 0 - x.u(0) : x.u(0);
    });
}

/// No instruction of LLVM does these, but several vendors have them.
void addSharedArithmetic(Table& table) {
    table["signed mulhi"] = each([](Element& x) { return Int128{x.s(0)} * x.s(1) >> x.width(); });
    table["unsigned mulhi"] = each([](Element& x) { return UInt128{x.u(0)} * x.u(1) >> x.width(); });
    table["signed mul24"] =
        each([](Element& x) { return signExtended(x.u(0), 24) * signExtended(x.u(1), 24); });
    table["unsigned mul24"] =
        each([](Element& x) { return (x.u(0) & lowBits(24)) * (x.u(1) & lowBits(24)); });
}

void addBitOperations(Table& table) {
    table["and"] = each([](Element& x) { return x.u(0) & x.u(1); }, UndefRule::And);
    table["xor"] = each([](Element& x) { return x.u(0) ^ x.u(1); }, UndefRule::SameBits);
    table["or"] = each(
        [](Element& x) {
            x.poisonIf(x.has(Instruction::Strict) && (x.u(0) & x.u(1)) != 0);
            return x.u(0) | x.u(1);
        },
        UndefRule::Or);
    table["shl"] = each(
        [](Element& x) {
            const unsigned amount = shiftAmount(x);
            const Bits shifted = x.u(0) << amount & x.type().mask();
            x.poisonIf(x.has(Instruction::NoUnsignedWrap) && shifted >> amount != x.u(0));
            x.poisonIf(x.has(Instruction::NoSignedWrap) &&
                       signExtended(shifted, x.width()) >> amount != x.s(0));
            return shifted;
        },
        UndefRule::MovedAlike);
    table["lshr"] = each([](Element& x) { return x.u(0) >> exactShiftAmount(x); }, UndefRule::MovedAlike);
    table["ashr"] = each([](Element& x) { return x.s(0) >> exactShiftAmount(x); }, UndefRule::MovedAlike);
    table["llvm.fshl"] = each([](Element& x) {
        return (UInt128{x.u(0)} << x.width() | x.u(1)) << x.u(2) % x.width() >> x.width();
    });
    table["llvm.fshr"] =
        each([](Element& x) { return (UInt128{x.u(0)} << x.width() | x.u(1)) >> x.u(2) % x.width(); });
    table["llvm.ctpop"] = each([](Element& x) { return std::popcount(x.u(0)); });
    table["llvm.ctlz"] = each([](Element& x) {
        x.poisonIf(x.u(1) != 0 && x.u(0) == 0);
        return std::countl_zero(x.u(0)) - (64 - x.width());
    });
    table["llvm.cttz"] = each([](Element& x) {
        x.poisonIf(x.u(1) != 0 && x.u(0) == 0);
        return std::min<unsigned>(std::countr_zero(x.u(0)), x.width());
    });
    table["llvm.bswap"] =
        each([](Element& x) { return reversed(x.u(0), x.width(), 8); }, UndefRule::MovedAlike);
    table["llvm.bitreverse"] =
        each([](Element& x) { return reversed(x.u(0), x.width(), 1); }, UndefRule::MovedAlike);
    table["llvm.ptrmask"] = each([](Element& x) { return x.u(0) & static_cast<Bits>(x.s(1)); });
}

void addCastsAndComparisons(Table& table) {
    table["trunc"] = each(
        [](Element& x) {
            x.poisonIf(x.has(Instruction::NoUnsignedWrap) && x.u(0) > x.type().mask());
            x.poisonIf(x.has(Instruction::NoSignedWrap) && overflowsSigned(x.s(0), x.width()));
            return x.u(0);
        },
        UndefRule::MovedAlike);
    table["zext"] = each(
        [](Element& x) {
            x.poisonIf(x.has(Instruction::Strict) && x.s(0) < 0);
            return x.u(0);
        },
        UndefRule::MovedAlike);
    table["sext"] = each([](Element& x) { return x.s(0); }, UndefRule::MovedAlike);
    alias(table, {""}, {{"ptrtoint", "zext"}, {"ptrtoaddr", "zext"}, {"inttoptr", "zext"}});
    table["addrspacecast"] = each([](Element& x) { return castAddress(x.u(0), x.types[0].bits, x.width()); });
    // A value with `!range` or the attribute `range`, and the two ends of that.
    table["range"] = each(
        [](Element& x) {
            x.poisonIf(((x.u(0) - x.u(1)) & x.type().mask()) >= ((x.u(2) - x.u(1)) & x.type().mask()));
            return x.u(0);
        },
        UndefRule::SameBits);

    table["icmp eq"] = comparison<std::equal_to<>, false>();
    table["icmp ne"] = comparison<std::not_equal_to<>, false>();
    table["icmp ult"] = comparison<std::less<>, false>();
    table["icmp ule"] = comparison<std::less_equal<>, false>();
    table["icmp ugt"] = comparison<std::greater<>, false>();
    table["icmp uge"] = comparison<std::greater_equal<>, false>();
    table["icmp slt"] = comparison<std::less<>, true>();
    table["icmp sle"] = comparison<std::less_equal<>, true>();
    table["icmp sgt"] = comparison<std::greater<>, true>();
    table["icmp sge"] = comparison<std::greater_equal<>, true>();
}

} // namespace

void addIntegerOperations(Table& table) {
    addArithmetic(table);
    addSharedArithmetic(table);
    addBitOperations(table);
    addCastsAndComparisons(table);
}

} // namespace irscope::worker::interpreter
