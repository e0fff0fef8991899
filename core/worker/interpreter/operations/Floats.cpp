// Floating-point arithmetic, and the functions of mathematics. A formula works in `double` and is rounded
// once more, which gives the correctly rounded sum, product, quotient and root in each narrower type too.
#include "core/worker/interpreter/operations/Integers.h"

#include <numbers>

namespace irscope::worker::interpreter {
namespace {

double fused(const Element& x) {
    if (x.type().kind == Scalar::Kind::Float)
        return std::fmaf(static_cast<float>(x.f(0)), static_cast<float>(x.f(1)), static_cast<float>(x.f(2)));
    return std::fma(x.f(0), x.f(1), x.f(2));
}

/// Where sums may be regrouped, the error is that of the terms, however small their sum is.
double sum(const Element& x, double left, double right) {
    return x.has(Instruction::Reassociates) ? x.blurred(left + right, std::fabs(left) + std::fabs(right))
                                            : left + right;
}

/// An approximate one is what a rounded quotient leaves, and so may be off by a whole divisor.
double remainderOf(const Element& x) {
    if (x.instruction.ulps > 0 && x.takesOtherChoice())
        return x.blurred(x.f(0)) - std::trunc(x.blurred(x.f(0) / x.f(1))) * x.f(1);
    return std::fmod(x.f(0), x.f(1));
}

/// It is open which of two zeros is the smaller one.
double either(const Element& x, double chosen) {
    return x.f(0) == x.f(1) && x.takesOtherChoice() ? x.f(1) : chosen;
}

/// These take -0 for less than 0.
double least(double left, double right) {
    return left == right ? (std::signbit(left) ? left : right) : std::fmin(left, right);
}

double greatest(double left, double right) {
    return -least(-left, -right);
}

Bits toInteger(Element& x, bool isSigned) {
    const Int128 whole = truncated(x.f(0));
    const Int128 nearest = saturated(whole, x.type(), isSigned);
    x.poisonIf(std::isnan(x.f(0)) || nearest != whole);
    return static_cast<Bits>(nearest);
}

/// The bit of `llvm.is.fpclass`, and of AMD's instruction for it.
unsigned classOf(Bits bits, Scalar type) {
    const double number = toDouble(bits, type);
    if (std::isnan(number))
        return (bits >> (type.fractionBits() - 1) & 1) != 0 ? 2 : 1;
    const int rank = std::isinf(number)                         ? 3
                     : number == 0                              ? 0
                     : std::fabs(number) < smallestNormal(type) ? 1
                                                                : 2;
    return std::signbit(number) ? 32 >> rank : 64 << rank;
}

int exponentOf(double number) {
    return std::isfinite(number) && number != 0 ? std::ilogb(number) + 1 : 0;
}

/// Gives a structure of two results, as `llvm.frexp` does. With `SecondBits`, the second is an integer.
template <typename First, typename Second, std::uint8_t SecondBits = 0>
void twoResults(Wave& wave, const Instruction& instruction) {
    const std::uint32_t count = instruction.operands[0].count;
    Operand second = instruction.result.slice(count, count);
    second.type = SecondBits != 0 ? Scalar{.bits = SecondBits} : second.type;
    runPart(wave, instruction, inexact(each(First()), instruction.ulps), instruction.result.slice(0, count),
            instruction.operands);
    runPart(wave, instruction, inexact(each(Second()), instruction.ulps), second, instruction.operands);
}

void addFloatArithmetic(Table& table) {
    table["fadd"] = each([](Element& x) { return sum(x, x.f(0), x.f(1)); });
    table["fsub"] = each([](Element& x) { return sum(x, x.f(0), -x.f(1)); });
    table["fmul"] = each([](Element& x) { return x.f(0) * x.f(1); });
    table["fdiv"] = each([](Element& x) { return x.f(0) / x.f(1); });
    table["frem"] = each([](Element& x) { return remainderOf(x); });
    table["fneg"] = each([](Element& x) { return x.u(0) ^ x.type().signBit(); });
    table["llvm.fabs"] = each([](Element& x) { return x.u(0) & ~x.type().signBit(); });
    table["llvm.copysign"] =
        each([](Element& x) { return (x.u(0) & ~x.type().signBit()) | (x.u(1) & x.type().signBit()); });
    table["llvm.sqrt"] = each([](Element& x) { return std::sqrt(x.f(0)); });
    table["llvm.fma"] = each([](Element& x) { return x.blurred(fused(x), x.f(0) * x.f(1)); });
    table["llvm.fmuladd"] =
        inexact(each([](Element& x) {
                    const double product = x.f(0) * x.f(1);
                    return x.takesOtherChoice() ? toDouble(toFloatBits(product, x.type()), x.type()) + x.f(2)
                                                : x.blurred(fused(x), product);
                }),
                0.5F);
    // The result of a call and then its arguments, for the fast-math flags of the call to act on.
    table["first operand"] = each([](Element& x) { return x.u(0); });
    table["llvm.canonicalize"] = each([](Element& x) { return x.f(0); });
    table["llvm.ldexp"] = each([](Element& x) {
        return std::ldexp(x.f(0), static_cast<int>(std::clamp<std::int64_t>(x.s(1), -5000, 5000)));
    });
    table["llvm.minnum"] = each([](Element& x) { return either(x, least(x.f(0), x.f(1))); });
    table["llvm.maxnum"] = each([](Element& x) { return either(x, greatest(x.f(0), x.f(1))); });
    table["llvm.minimumnum"] = each([](Element& x) { return least(x.f(0), x.f(1)); });
    table["llvm.maximumnum"] = each([](Element& x) { return greatest(x.f(0), x.f(1)); });
    table["llvm.minimum"] = each(
        [](Element& x) { return std::isunordered(x.f(0), x.f(1)) ? std::nan("") : least(x.f(0), x.f(1)); });
    table["llvm.maximum"] = each([](Element& x) {
        return std::isunordered(x.f(0), x.f(1)) ? std::nan("") : greatest(x.f(0), x.f(1));
    });
    table["llvm.floor"] = each([](Element& x) { return std::floor(x.f(0)); });
    table["llvm.ceil"] = each([](Element& x) { return std::ceil(x.f(0)); });
    table["llvm.trunc"] = each([](Element& x) { return std::trunc(x.f(0)); });
    table["llvm.round"] = each([](Element& x) { return std::round(x.f(0)); });
    table["llvm.rint"] = each([](Element& x) { return std::nearbyint(x.f(0)); });
    alias(table, {"llvm."}, {{"nearbyint", "llvm.rint"}, {"roundeven", "llvm.rint"}});
    table["llvm.is.fpclass"] = each([](Element& x) { return (classOf(x.u(0), x.types[0]) & x.u(1)) != 0; });

    const auto mantissa = [](Element& x) { return std::ldexp(x.f(0), -exponentOf(x.f(0))); };
    const auto exponent = [](Element& x) { return exponentOf(x.f(0)); };
    table["mantissa"] = each(mantissa);
    table["exponent"] = each(exponent);
    table["llvm.frexp"] = {twoResults<decltype(mantissa), decltype(exponent), 32>};
    table["saturate"] = each([](Element& x) { return std::fmin(std::fmax(x.f(0), 0), 1); });
    table["reciprocal"] = each([](Element& x) { return 1 / x.f(0); });
    table["fraction"] = each([](Element& x) {
        const double almostOne = toDouble(toFloatBits(1, x.type()) - 1, x.type());
        return std::min(x.f(0) - std::floor(x.f(0)), almostOne);
    });
}

void addFloatCastsAndComparisons(Table& table) {
    table["fpext"] = table["fptrunc"] = each([](Element& x) { return x.f(0); });
    table["sitofp"] = each([](Element& x) { return toFloatBits(x.s(0), x.type()); });
    table["uitofp"] = each([](Element& x) {
        x.poisonIf(x.has(Instruction::Strict) && x.s(0) < 0);
        return toFloatBits(x.u(0), x.type());
    });
    table["fptosi"] = each([](Element& x) { return toInteger(x, true); });
    table["fptoui"] = each([](Element& x) { return toInteger(x, false); });
    table["llvm.fptosi.sat"] = each([](Element& x) { return saturated(truncated(x.f(0)), x.type(), true); });
    table["llvm.fptoui.sat"] = each([](Element& x) { return saturated(truncated(x.f(0)), x.type(), false); });
    table["llvm.lround"] = table["llvm.llround"] =
        each([](Element& x) { return truncated(std::round(x.f(0))); });
    table["llvm.lrint"] = table["llvm.llrint"] =
        each([](Element& x) { return truncated(std::nearbyint(x.f(0))); });
    table["llvm.convert.from.fp16"] = each([](Element& x) { return halfToDouble(x.u(0)); });
    table["llvm.convert.to.fp16"] = each([](Element& x) { return toFloatBits(x.f(0), kHalf); });
    // The immediate is LLVM's predicate, which has a bit for each of equal, greater, less and unordered.
    table["fcmp"] = each([](Element& x) {
        const int relation = x.f(0) == x.f(1) ? 1 : x.f(0) > x.f(1) ? 2 : x.f(0) < x.f(1) ? 4 : 8;
        return (x.instruction.immediate & relation) != 0;
    });
}

/// An approximation is as good as the function of a nearby argument, which matters for a large one.
template <typename Function>
Operation approximated(Function /*function*/) {
    return inexact(each([](Element& x) { return Function()(x.blurred(x.f(0)), x.f(1)); }), kApproximate);
}

/// Hardware's sine and logarithm have an absolute error near their zeros.
template <typename Function>
Operation approximatedNearZero(Function /*function*/) {
    return inexact(each([](Element& x) { return x.blurred(Function()(x.blurred(x.f(0))), 0.25); }),
                   kApproximate);
}

void addMathematics(Table& table) {
    using std::numbers::pi;
    const auto add = [&](const std::string& name, const Operation& operation) {
        table["llvm." + name] = table["cl " + name] = operation;
    };
    add("sin", approximatedNearZero([](double x) { return std::sin(x); }));
    add("cos", approximatedNearZero([](double x) { return std::cos(x); }));
    add("log", approximatedNearZero([](double x) { return std::log(x); }));
    add("log2", approximatedNearZero([](double x) { return std::log2(x); }));
    add("log10", approximatedNearZero([](double x) { return std::log10(x); }));
    add("tan", approximated([](double x, double) { return std::tan(x); }));
    add("asin", approximated([](double x, double) { return std::asin(x); }));
    add("acos", approximated([](double x, double) { return std::acos(x); }));
    add("atan", approximated([](double x, double) { return std::atan(x); }));
    add("atan2", approximated([](double y, double x) { return std::atan2(y, x); }));
    add("sinh", approximated([](double x, double) { return std::sinh(x); }));
    add("cosh", approximated([](double x, double) { return std::cosh(x); }));
    add("tanh", approximated([](double x, double) { return std::tanh(x); }));
    add("exp", approximated([](double x, double) { return std::exp(x); }));
    add("exp2", approximated([](double x, double) { return std::exp2(x); }));
    add("exp10", approximated([](double x, double) { return std::pow(10, x); }));
    add("pow", approximated([](double x, double y) { return std::pow(x, y); }));
    table["cl powr"] = approximated([](double x, double y) { return std::exp2(y * std::log2(x)); });
    table["cl rsqrt"] = approximated([](double x, double) { return 1 / std::sqrt(x); });
    table["cl cbrt"] = approximated([](double x, double) { return std::cbrt(x); });
    table["cl hypot"] = approximated([](double x, double y) { return std::hypot(x, y); });
    table["cl expm1"] = approximated([](double x, double) { return std::expm1(x); });
    table["cl log1p"] = approximated([](double x, double) { return std::log1p(x); });
    table["cl asinh"] = approximated([](double x, double) { return std::asinh(x); });
    table["cl acosh"] = approximated([](double x, double) { return std::acosh(x); });
    table["cl atanh"] = approximated([](double x, double) { return std::atanh(x); });
    table["cl erf"] = approximated([](double x, double) { return std::erf(x); });
    table["cl erfc"] = approximated([](double x, double) { return std::erfc(x); });
    table["cl tgamma"] = approximated([](double x, double) { return std::tgamma(x); });
    table["cl lgamma"] = approximatedNearZero([](double x) { return std::lgamma(x); });
    table["cl sinpi"] = approximatedNearZero([](double x) { return std::sin(pi * x); });
    table["cl cospi"] = approximatedNearZero([](double x) { return std::cos(pi * x); });
    table["cl radians"] = approximated([](double x, double) { return x * pi / 180; });
    table["cl degrees"] = approximated([](double x, double) { return x * 180 / pi; });
    table["llvm.amdgcn.sin"] = approximatedNearZero([](double x) { return std::sin(2 * pi * x); });
    table["llvm.amdgcn.cos"] = approximatedNearZero([](double x) { return std::cos(2 * pi * x); });
    table["llvm.powi"] = table["cl pown"] =
        inexact(each([](Element& x) { return std::pow(x.blurred(x.f(0)), static_cast<double>(x.s(1))); }),
                kApproximate);
    table["cl rootn"] = inexact(each([](Element& x) {
                                    const double root =
                                        std::pow(std::fabs(x.f(0)), 1 / static_cast<double>(x.s(1)));
                                    return x.s(1) % 2 != 0             ? std::copysign(root, x.f(0))
                                           : x.s(1) == 0 || x.f(0) < 0 ? std::nan("")
                                                                       : root;
                                }),
                                kApproximate);
    const auto sine = [](Element& x) { return std::sin(x.blurred(x.f(0))); };
    const auto cosine = [](Element& x) { return std::cos(x.blurred(x.f(0))); };
    table["llvm.sincos"] = {.run = twoResults<decltype(sine), decltype(cosine)>, .ulps = kApproximate};
}

} // namespace

void addFloatOperations(Table& table) {
    addFloatArithmetic(table);
    addFloatCastsAndComparisons(table);
    addMathematics(table);
}

} // namespace irscope::worker::interpreter
