// Operations that only rearrange elements and bits, and so keep undef and poison exactly.
#include "core/worker/interpreter/operations/Elementwise.h"

#include <cmath>

namespace irscope::worker::interpreter {
namespace {

/// The result is the operands one after the other, as far as it reaches.
void concatenate(Wave& wave, const Instruction& instruction) {
    std::uint32_t first = 0;
    for (const Operand& operand : instruction.operands) {
        const std::uint32_t count = std::min(operand.count, instruction.result.count - first);
        wave.copy(instruction.result.slice(first, count), operand, wave.active());
        first += count;
    }
}

/// Cuts the operand's bits into the result's elements. Where they end, zeros follow.
void repack(Wave& wave, const Instruction& instruction) {
    const Operand& from = instruction.operands[0];
    const Operand& to = instruction.result;
    if (from.type.bits == to.type.bits && from.count >= to.count) {
        concatenate(wave, instruction);
        return;
    }
    for (std::uint32_t element = 0; element < to.count; ++element) {
        const unsigned begin = element * to.type.bits;
        const unsigned end = std::min<unsigned>(begin + to.type.bits, from.count * from.type.bits);
        for (const int lane : EachLane{wave.active()}) {
            Value value;
            for (unsigned bit = begin; bit < end; bit += from.type.bits - bit % from.type.bits) {
                const Value piece = wave.in(from, bit / from.type.bits)[lane];
                value.bits |= piece.bits >> bit % from.type.bits << (bit - begin) & to.type.mask();
                value.undef |= piece.undef >> bit % from.type.bits << (bit - begin) & to.type.mask();
                value.isPoison |= piece.isPoison;
            }
            wave.out(to, element).set(lane, value);
        }
    }
}

void selectElements(Wave& wave, const Instruction& instruction) {
    const Scalar type = instruction.result.type;
    const bool excludes = instruction.has(Instruction::NoNans) || instruction.has(Instruction::NoInfinities);
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        const Register& condition = wave.in(instruction.operands[0], element);
        const Register& ifTrue = wave.in(instruction.operands[1], element);
        const Register& ifFalse = wave.in(instruction.operands[2], element);
        for (const int lane : EachLane{wave.active()}) {
            const Value choice = condition[lane];
            Value value = (choice.bits != 0 ? ifTrue : ifFalse)[lane];
            if (choice.undef != 0)
                value.undef =
                    (ifTrue.bits[lane] ^ ifFalse.bits[lane]) | ifTrue[lane].undef | ifFalse[lane].undef;
            const double number = excludes && type.isFloat() ? toDouble(value.bits, type) : 0;
            value.isPoison |= choice.isPoison ||
                              (instruction.has(Instruction::NoNans) && std::isnan(number)) ||
                              (instruction.has(Instruction::NoInfinities) && std::isinf(number));
            wave.out(instruction.result, element).set(lane, value);
        }
    }
}

void freeze(Wave& wave, const Instruction& instruction) {
    wave.copy(instruction.result, instruction.operands[0], wave.active());
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        Register& result = wave.out(instruction.result, element);
        for (const int lane : EachLane{wave.active() & (result.undefLanes | result.poisonLanes)}) {
            const Value value = result[lane];
            const Bits open = value.isPoison ? instruction.result.type.mask() : value.undef;
            result.set(lane, {.bits = value.bits ^ (wave.run.isNoisy() ? wave.run.noise() & open : 0)});
        }
    }
}

void extractElement(Wave& wave, const Instruction& instruction) {
    const Operand& vector = instruction.operands[0];
    for (const int lane : EachLane{wave.active()}) {
        const Value index = wave.in(instruction.operands[1])[lane];
        Value value = index.bits < vector.count ? wave.in(vector, index.bits)[lane] : Value{.isPoison = true};
        taint(value, index);
        value.undef &= vector.type.mask();
        wave.out(instruction.result).set(lane, value);
    }
}

void insertElement(Wave& wave, const Instruction& instruction) {
    wave.copy(instruction.result, instruction.operands[0], wave.active());
    for (const int lane : EachLane{wave.active()}) {
        const Value index = wave.in(instruction.operands[2])[lane];
        if (index.isDefined() && index.bits < instruction.result.count) {
            wave.out(instruction.result, index.bits).set(lane, wave.in(instruction.operands[1])[lane]);
            continue;
        }
        for (std::uint32_t element = 0; element < instruction.result.count; ++element)
            wave.out(instruction.result, element).poisonLanes |= only(lane);
    }
}

/// Folds the elements of all operands in their order, with the formula of the instruction.
void reduceVector(Wave& wave, const Instruction& instruction) {
    Operation step = instruction;
    for (const int lane : EachLane{wave.active()}) {
        std::optional<Value> total;
        for (const Operand& operand : instruction.operands)
            for (std::uint32_t element = 0; element < operand.count; ++element) {
                const Value value = wave.in(operand, element)[lane];
                total = total ? combine(wave, step, instruction.result.type, *total, value) : value;
            }
        wave.out(instruction.result).set(lane, total.value_or(Value()));
    }
}

} // namespace

void addMoves(Table& table) {
    table["concatenate"] = {concatenate};
    table["repack"] = {repack};
    table["select"] = {selectElements};
    table["freeze"] = {freeze};
    table["extractelement"] = {extractElement};
    table["insertelement"] = {insertElement};
    for (const char* name : {"expect", "expect.with.probability", "ssa.copy", "launder.invariant.group",
                             "strip.invariant.group", "arithmetic.fence", "annotation", "ptr.annotation"})
        table[std::string("llvm.") + name] = {concatenate};
    table["llvm.is.constant"] = each([](Element&) { return 0; });

    const auto addReduction = [&](const std::string& name, const std::string& step) {
        table["llvm.vector.reduce." + name] = {.run = reduceVector, .formula = table.at(step).formula};
    };
    for (const std::string name : {"add", "mul", "and", "or", "xor", "fadd", "fmul"})
        addReduction(name, name);
    for (const std::string name : {"smin", "smax", "umin", "umax"})
        addReduction(name, "llvm." + name);
    addReduction("fmin", "llvm.minnum");
    addReduction("fmax", "llvm.maxnum");
    addReduction("fminimum", "llvm.minimum");
    addReduction("fmaximum", "llvm.maximum");
}

} // namespace irscope::worker::interpreter
