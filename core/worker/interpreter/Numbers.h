// The scalar types of the interpreter, and how their bits become numbers and text.
#pragma once

#include "core/protocol/Launch.h"

#include <bit>

namespace irscope::worker::interpreter {

using Bits = std::uint64_t;

constexpr Bits lowBits(unsigned count) {
    return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1;
}

constexpr std::int64_t signExtended(Bits bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

struct Scalar {
    enum class Kind : std::uint8_t { Integer, Pointer, Half, BFloat, Float, Double };

    Kind kind = Kind::Integer;
    std::uint8_t bits = 32; ///< 1 to 64

    static Scalar of(protocol::ElementType type);

    bool isFloat() const { return kind >= Kind::Half; }
    Bits mask() const { return lowBits(bits); }
    Bits signBit() const { return Bits{1} << (bits - 1); }
    unsigned bytes() const { return (bits + 7U) / 8; }
    /// Of a floating-point type, without the hidden one.
    int fractionBits() const;
    /// The type that a buffer of these has. Integers of odd widths count as bytes.
    protocol::ElementType element() const;

    bool operator==(const Scalar&) const = default;
};

inline constexpr Scalar kFloat{.kind = Scalar::Kind::Float, .bits = 32};
inline constexpr Scalar kHalf{.kind = Scalar::Kind::Half, .bits = 16};

/// One scalar of one lane.
struct Value {
    Bits bits = 0;
    Bits undef = 0; ///< the bits that are uninitialised
    bool isPoison = false;

    bool isDefined() const { return undef == 0 && !isPoison; }
    auto operator<=>(const Value&) const = default;
};

double halfToDouble(Bits bits);
/// For half and bfloat. It rounds as the floating-point environment says.
Bits toShortFloat(long double number, Scalar type);

inline double toDouble(Bits bits, Scalar type) {
    switch (type.kind) {
    case Scalar::Kind::Double: return std::bit_cast<double>(bits);
    case Scalar::Kind::Half: return halfToDouble(bits);
    case Scalar::Kind::BFloat: return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    default: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
}

/// Rounds a number of any arithmetic type once, to the floating-point type.
Bits toFloatBits(auto number, Scalar type) {
    switch (type.kind) {
    case Scalar::Kind::Double: return std::bit_cast<Bits>(static_cast<double>(number));
    case Scalar::Kind::Half:
    case Scalar::Kind::BFloat: return toShortFloat(static_cast<long double>(number), type);
    default: return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    }
}

double smallestNormal(Scalar type);

/// The shortest text that `parseNumber` reads back as the same bits, or else "undef" or "poison".
std::string toText(Value value, Scalar type);

/// Nothing if the text is no number of that type. An integer may be signed or unsigned, decimal or `0x…`.
std::optional<Bits> parseNumber(const std::string& text, Scalar type);

/// Random numbers that are the same on every machine, and of which any can be had without those before it.
constexpr Bits scrambled(Bits seed, Bits index) {
    Bits state = seed * 0xd1342543de82ef95 + (index + 1) * 0x9e3779b97f4a7c15;
    state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
    state = (state ^ state >> 27) * 0x94d049bb133111eb;
    return state ^ state >> 31;
}

/// From 0 to just below 1.
constexpr double fractionOf(Bits random) {
    return static_cast<double>(random >> 11) * 0x1p-53;
}

} // namespace irscope::worker::interpreter
