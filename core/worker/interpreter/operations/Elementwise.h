// Operations that work on each element of each lane by itself. Such a one is written as a formula for a
// single element, and `runElementwise` sees to vectors, lanes, rounding, undef and poison.
#pragma once

#include "core/worker/interpreter/Wave.h"
#include "core/worker/interpreter/operations/Table.h"

#include <cmath>

namespace irscope::worker::interpreter {

/// What a formula sees.
struct Element {
    static constexpr std::size_t kMostOperands = 5;

    Wave& wave;
    const Instruction& instruction;
    std::array<const Bits*, kMostOperands> operands{};
    std::array<Scalar, kMostOperands> types{};
    Bits* results = nullptr;
    Lanes lanes = 0;
    Lanes poisoned = 0;
    int lane = 0;
    bool isNoisy = false;

    /// An operand as an unsigned, a signed and a floating-point number.
    Bits u(std::size_t index) const { return operands[index][lane]; }
    std::int64_t s(std::size_t index) const { return signExtended(u(index), types[index].bits); }
    double f(std::size_t index) const { return toDouble(u(index), types[index]); }

    Scalar type() const { return instruction.result.type; }
    unsigned width() const { return type().bits; }
    bool has(Instruction::Flag flag) const { return instruction.has(flag); }
    void poisonIf(bool condition) { poisoned |= condition ? only(lane) : 0; }

    /// In a noisy run, the number is off by a part of the instruction's accuracy at the size of `scale`.
    double blurred(double number, double scale) const;
    double blurred(double number) const { return blurred(number, number); }
    /// True half of the time in a noisy run, and otherwise never.
    bool takesOtherChoice() const {
        return isNoisy && wave.run.options.noiseGain > 0 && (wave.run.noise() & 1) != 0;
    }
};

void runElementwise(Wave& wave, const Instruction& instruction);

/// A formula that gives a `double` has it rounded to the result's type. Any other gives the result's bits.
template <typename Function>
void applyToLanes(Element& x) {
    const Scalar type = x.type();
    for (const int lane : EachLane{x.lanes}) {
        x.lane = lane;
        if constexpr (std::is_same_v<std::invoke_result_t<Function, Element&>, double>)
            x.results[lane] = toFloatBits(x.blurred(Function()(x)), type);
        else
            x.results[lane] = static_cast<Bits>(Function()(x)) & type.mask();
    }
}

template <typename Function>
Operation each(Function /*formula*/, UndefRule undefRule = UndefRule::All) {
    return {.run = runElementwise, .formula = applyToLanes<Function>, .undefRule = undefRule};
}

/// Runs another operation as a part of `whole`, on other operands.
void runPart(Wave& wave, const Instruction& whole, const Operation& part, const Operand& result,
             std::vector<Operand> operands);

/// Gives two numbers of a type to a formula, outside any register.
Value combine(Wave& wave, const Operation& operation, Scalar type, Value left, Value right);

/// For a result that depends on the value in ways that are not followed bit by bit.
inline void taint(Value& result, Value source) {
    result.isPoison |= source.isPoison;
    result.undef |= source.undef != 0 ? ~Bits{0} : 0;
}

inline void doNothing(Wave& /*wave*/, const Instruction& /*instruction*/) {}

inline double Element::blurred(double number, double scale) const {
    if (!isNoisy || instruction.ulps == 0 || !type().isFloat() || !std::isfinite(scale))
        return number;
    const double error =
        (2 * fractionOf(wave.run.noise()) - 1) * instruction.ulps * wave.run.options.noiseGain;
    return scale == 0 ? number
                      : number + scale * error / static_cast<double>(Bits{1} << type().fractionBits());
}

} // namespace irscope::worker::interpreter
