#include "core/worker/interpreter/Numbers.h"

#include <cfenv>
#include <charconv>
#include <cmath>

namespace irscope::worker::interpreter {
namespace {

using protocol::ElementType;

int biasOf(Scalar type) {
    return (1 << (type.bits - type.fractionBits() - 2)) - 1;
}

template <typename Number>
std::optional<Number> parseWhole(std::string_view text, auto... format) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string shortestText(auto number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

} // namespace

Scalar Scalar::of(ElementType type) {
    const auto bits = static_cast<std::uint8_t>(8 * protocol::bytesOf(type));
    switch (type) {
    case ElementType::F16: return {.kind = Kind::Half, .bits = bits};
    case ElementType::BF16: return {.kind = Kind::BFloat, .bits = bits};
    case ElementType::F32: return {.kind = Kind::Float, .bits = bits};
    case ElementType::F64: return {.kind = Kind::Double, .bits = bits};
    default: return {.kind = Kind::Integer, .bits = bits};
    }
}

int Scalar::fractionBits() const {
    return kind == Kind::Half ? 10 : kind == Kind::BFloat ? 7 : kind == Kind::Double ? 52 : 23;
}

ElementType Scalar::element() const {
    switch (kind) {
    case Kind::Half: return ElementType::F16;
    case Kind::BFloat: return ElementType::BF16;
    case Kind::Float: return ElementType::F32;
    case Kind::Double: return ElementType::F64;
    default:
        return bits == 64   ? ElementType::I64
               : bits == 32 ? ElementType::I32
               : bits == 16 ? ElementType::I16
                            : ElementType::I8;
    }
}

double halfToDouble(Bits bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                             : exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(fraction + 1024, exponent - 25);
    return (bits & kHalf.signBit()) != 0 ? -magnitude : magnitude;
}

Bits toShortFloat(long double number, Scalar type) {
    const int fractionBits = type.fractionBits();
    const Bits sign = std::signbit(number) ? type.signBit() : 0;
    const Bits infinity = lowBits(type.bits - 1) & ~lowBits(fractionBits);
    if (!std::isfinite(number))
        return sign | infinity | (std::isnan(number) ? Bits{1} << (fractionBits - 1) : 0);
    if (number == 0)
        return sign;
    const int exponent = std::max(std::ilogb(number), 1 - biasOf(type));
    const auto significand =
        static_cast<Bits>(std::fabs(std::nearbyint(std::ldexp(number, fractionBits - exponent))));
    // The hidden bit adds one to the exponent's field, and so does a carry from the rounding.
    const Bits magnitude = (static_cast<Bits>(exponent + biasOf(type) - 1) << fractionBits) + significand;
    const bool overflows =
        std::fegetround() == FE_TONEAREST || std::fegetround() == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
    return sign | std::min(magnitude, overflows ? infinity : infinity - 1);
}

double smallestNormal(Scalar type) {
    return std::ldexp(1.0, 1 - biasOf(type));
}

std::string toText(Value value, Scalar type) {
    if (!value.isDefined())
        return value.isPoison ? "poison" : value.undef == type.mask() ? "undef" : "partly undef";
    if (type.kind == Scalar::Kind::Double)
        return shortestText(toDouble(value.bits, type));
    if (type.isFloat())
        return shortestText(static_cast<float>(toDouble(value.bits, type)));
    if (type.bits == 1)
        return value.bits != 0 ? "true" : "false";
    return std::to_string(signExtended(value.bits, type.bits));
}

std::optional<Bits> parseNumber(const std::string& text, Scalar type) {
    if (type.kind == Scalar::Kind::Float)
        if (const std::optional<float> number = parseWhole<float>(text))
            return toFloatBits(*number, type);
    if (type.isFloat()) {
        const std::optional<double> number = parseWhole<double>(text);
        return number ? std::optional(toFloatBits(*number, type)) : std::nullopt;
    }
    if (text == "true" || text == "false")
        return text == "true" ? 1 : 0;
    const bool isNegative = text.starts_with('-');
    const std::string_view digits = std::string_view(text).substr(isNegative ? 1 : 0);
    const std::optional<Bits> magnitude =
        digits.starts_with("0x") ? parseWhole<Bits>(digits.substr(2), 16) : parseWhole<Bits>(digits);
    if (!magnitude || *magnitude > (isNegative ? type.signBit() : type.mask()))
        return std::nullopt;
    return (isNegative ? 0 - *magnitude : *magnitude) & type.mask();
}

} // namespace irscope::worker::interpreter
