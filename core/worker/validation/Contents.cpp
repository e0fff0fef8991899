#include "core/worker/validation/Contents.h"

#include <cmath>

namespace irscope::worker::validation {
namespace {

using protocol::Fill;

/// It is a prime, so that `Fill::Edges` pairs any two arguments' values in every way.
constexpr std::size_t kEdgeCount = 23;

Bits integerEdge(std::size_t index, Scalar type) {
    const Bits sign = type.signBit();
    const std::array<Bits, kEdgeCount> edges{0,
                                             1,
                                             2,
                                             3,
                                             ~Bits{0},
                                             ~Bits{1},
                                             sign,
                                             sign + 1,
                                             sign - 1,
                                             sign - 2,
                                             7,
                                             31,
                                             32,
                                             127,
                                             255,
                                             256,
                                             0xffff,
                                             0x10000,
                                             0xffffff,
                                             0x1000000,
                                             0xffffffff,
                                             sign >> 1,
                                             0x5555555555555555};
    return edges.at(index % kEdgeCount) & type.mask();
}

Bits floatEdge(std::size_t index, const Draw& draw) {
    constexpr std::array<double, kEdgeCount> kModerate{0,    -0.0, 1,   -1,   0.5,   -0.5, 2,     3,
                                                       0.1,  1.5,  2.5, 255,  256,   1e-3, -1e-3, 100,
                                                       -100, -3,   10,  0.25, 0.999, 1e-4, -2.5};
    const Scalar type = draw.type;
    const Bits infinity = toFloatBits(HUGE_VAL, type);
    const std::array<Bits, 7> extreme{infinity,
                                      infinity | type.signBit(),
                                      toFloatBits(std::nan(""), type),
                                      infinity - 1,
                                      toFloatBits(smallestNormal(type), type),
                                      1,
                                      toFloatBits(std::ldexp(1, type.fractionBits() + 1), type)};
    const std::size_t fromEnd = kEdgeCount - 1 - index % kEdgeCount;
    return !draw.isModerate && fromEnd < extreme.size() ? extreme.at(fromEnd)
                                                        : toFloatBits(kModerate.at(index % kEdgeCount), type);
}

Bits randomInteger(Bits kind, Bits random, Scalar type) {
    const unsigned width = kind / 8 % type.bits + 1;
    switch (kind % 8) {
    case 0:
    case 1: return integerEdge(random, type);
    case 2: return (Bits{1} << (width - 1)) + random % 7 - 3;
    case 3: return random % 24 - 8;
    case 4: return random & lowBits(width);
    case 5: return random | ~lowBits(width);
    default: return random;
    }
}

Bits randomFloat(Bits kind, Bits random, const Draw& draw) {
    const double unit = 2 * fractionOf(random) - 1;
    switch (kind % 8) {
    case 0: return floatEdge(random, draw);
    case 1: return toFloatBits(std::round(16 * unit) / 2, draw.type);
    case 2:
    case 3: return toFloatBits(std::ldexp(unit, static_cast<int>(kind / 8 % 13) - 6), draw.type);
    case 4: return draw.isModerate ? toFloatBits(unit, draw.type) : random;
    default: return toFloatBits(std::fabs(unit), draw.type);
    }
}

Bits drawn(const Draw& draw, std::uint64_t element) {
    const Bits random = scrambled(scrambled(draw.seed, draw.argument), element);
    const bool isFloat = draw.type.isFloat();
    switch (draw.fill) {
    case Fill::Iota: return isFloat ? toFloatBits(element, draw.type) : element;
    case Fill::Positive:
        return isFloat ? toFloatBits(1 - 0.95 * fractionOf(random), draw.type) : 1 + random % 15;
    case Fill::Small: return isFloat ? toFloatBits(4 * fractionOf(random) - 2, draw.type) : random % 24 - 8;
    case Fill::Edges: {
        const std::size_t place = element + draw.seed;
        const std::size_t index = place + draw.argument * (place / kEdgeCount + draw.seed);
        return isFloat ? floatEdge(index, draw) : integerEdge(index, draw.type);
    }
    case Fill::Random:
        return isFloat ? randomFloat(scrambled(random, 0), random, draw)
                       : randomInteger(scrambled(random, 0), random, draw.type);
    default: return 0;
    }
}

} // namespace

Bits Draw::operator[](std::uint64_t element) const {
    return drawn(*this, element) & type.mask();
}

} // namespace irscope::worker::validation
