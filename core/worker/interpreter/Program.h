// The code that the interpreter runs. It is LLVM IR with every value cut into scalars of at most 64 bits, and
// it needs none of LLVM's headers. `core/worker/lowering/` makes it.
#pragma once

#include "core/worker/interpreter/Numbers.h"

#include <algorithm>
#include <cfenv>
#include <map>
#include <memory>
#include <utility>

namespace irscope::worker::interpreter {

/// A set of a wave's lanes, with a bit for each.
using Lanes = std::uint64_t;
inline constexpr int kMostLanes = 64;

constexpr Lanes only(int lane) {
    return Lanes{1} << lane;
}

/// Lets a range-based `for` visit the lanes of a set, the lowest first.
struct EachLane {
    Lanes rest;

    EachLane begin() const { return *this; }
    static EachLane end() { return {0}; }
    int operator*() const { return std::countr_zero(rest); }
    void operator++() { rest &= rest - 1; }
    bool operator==(const EachLane&) const = default;
};

/// One scalar for each lane.
struct Register {
    Lanes undefLanes = 0;
    Lanes poisonLanes = 0;
    std::array<Bits, kMostLanes> bits{};
    std::array<Bits, kMostLanes> undef{}; ///< only those of `undefLanes` count

    Value operator[](int lane) const {
        return {.bits = bits[lane],
                .undef = (undefLanes & only(lane)) != 0 ? undef[lane] : 0,
                .isPoison = (poisonLanes & only(lane)) != 0};
    }

    void set(int lane, Value value) {
        bits[lane] = value.bits;
        undefLanes &= ~only(lane);
        poisonLanes = (poisonLanes & ~only(lane)) | (value.isPoison ? only(lane) : 0);
        if (value.undef != 0) {
            undefLanes |= only(lane);
            undef[lane] = value.undef;
        }
    }

    void copy(const Register& source, Lanes lanes) {
        for (const int lane : EachLane{lanes})
            bits[lane] = source.bits[lane];
        for (const int lane : EachLane{lanes & source.undefLanes})
            undef[lane] = source.undef[lane];
        undefLanes = (undefLanes & ~lanes) | (source.undefLanes & lanes);
        poisonLanes = (poisonLanes & ~lanes) | (source.poisonLanes & lanes);
    }
};

/// Registers that follow one another: the elements of a vector, the fields of a structure, or the equal
/// pieces of an integer that is wider than 64 bits.
struct Operand {
    std::uint32_t slot = 0; ///< the first of them in the frame, or among `constants`
    std::uint32_t count = 0;
    Scalar type; ///< of the first
    std::uint32_t addressSpace = 0;
    const Register* constants = nullptr;

    Operand slice(std::uint32_t first, std::uint32_t length) const {
        Operand part = *this;
        part.slot += first;
        part.count = length;
        return part;
    }
};

class Wave;
struct Instruction;
struct Element;

/// Carries an instruction out for a wave's active lanes.
using Handler = void (*)(Wave&, const Instruction&);
/// Works out one element of an instruction's result for those lanes. See `operations/Elementwise.h`.
using Formula = void (*)(Element&);

/// Which bits of a result are uninitialised when some of an operand are.
enum class UndefRule : std::uint8_t { All, SameBits, And, Or, HigherBits, MovedAlike };

/// What an opcode, an intrinsic or a built-in does.
struct Operation {
    Handler run = nullptr;
    Formula formula = nullptr;
    UndefRule undefRule = UndefRule::All;
    float ulps = 0;             ///< how inexact the result may be
    std::int64_t immediate = 0; ///< its meaning is the handler's
    int rounding = FE_TONEAREST;
};

struct Instruction : Operation {
    enum Flag : std::uint16_t {
        NoSignedWrap = 1 << 0,
        NoUnsignedWrap = 1 << 1,
        Strict = 1 << 2, ///< `exact`, `disjoint`, `nneg` or `samesign`, whichever the opcode can have
        NoNans = 1 << 3,
        NoInfinities = 1 << 4,
        NoSignedZeros = 1 << 5,
        Reassociates = 1 << 6,
        Synchronizes = 1 << 7, ///< a volatile or atomic access
        Unsigned = 1 << 8,     ///< of an OpenCL built-in, by the type of its first argument
    };

    Operand result;
    std::vector<Operand> operands;
    std::vector<std::int64_t> list; ///< the strides of a `getelementptr`, or the cases of a `switch`
    std::string name;               ///< of an alloca, or of what is not supported
    std::uint16_t flags = 0;
    std::uint32_t alignment = 1;
    std::uint32_t ordinal = 0; ///< of the instruction of the IR that it comes from
    Operand shown;             ///< what to show beside that instruction once this one has run

    bool has(Flag flag) const { return (flags & flag) != 0; }
};

struct Edge {
    std::uint32_t target = 0;
    std::vector<std::pair<Operand, Operand>>
        copies; ///< to the registers that the target's phis read, and from
};

struct Block {
    std::vector<Instruction> instructions;
    std::vector<Edge> edges;
};

/// One scalar of a value in memory.
struct Field {
    std::uint64_t offset = 0;
    Scalar type;
    std::uint32_t addressSpace = 0;
};

struct Parameter {
    enum class Kind : std::uint8_t { Plain, Structure, Image, Sampler };

    std::string name;
    Kind kind = Kind::Plain;
    Operand registers;
    bool isInMemory = false; ///< `byval` or `byref`: `registers` point at the value
    bool isUsed = false;
    std::vector<Field> fields;
    std::uint64_t bytes = 0;
    std::uint64_t segmentOffset = 0; ///< in AMD's kernarg segment
    unsigned imageDimensions = 0;
    bool isImageArray = false; ///< its last dimension counts layers
};

using Size3 = std::array<std::uint32_t, 3>;

struct Function {
    std::string name;
    std::vector<Parameter> parameters;
    /// A wave runs the first of them at which lanes wait. Each loop's blocks are together, and its back edges
    /// go through an empty block at its end, so lanes that have parted meet again as early as they can.
    std::vector<Block> blocks;
    std::uint32_t registerCount = 0;
    bool usesFloats = false;
    bool hasFastMath = false; ///< beyond contraction

    /// The rest is about kernels.
    std::optional<Size3> requiredGroupSize;
    std::uint32_t smallestGroup = 1;
    std::uint32_t largestGroup = protocol::kMostWorkItemsOfGroup;
    std::uint32_t waveSize = 0;              ///< 0 if that is left to the device
    std::uint32_t usualWaveSize = 0;         ///< for when the device is not known either
    std::uint64_t hiddenArgumentsOffset = 0; ///< in AMD's kernarg segment
    unsigned codeObjectVersion = 5;
    std::optional<std::uint32_t> ldsKernelId;
};

struct Variable {
    std::string name;
    std::uint64_t size = 0;
    std::vector<std::uint8_t> initializer; ///< empty if it starts uninitialised
    bool isConstant = false;
    bool isVisible = false; ///< to the host, so that it is part of a kernel's result
    bool isUnknown = false; ///< it is defined elsewhere, or with an initialiser that is not supported
};

/// A kernel and what it uses, by their addresses. The versions of a kernel share what has not changed.
struct Program {
    std::shared_ptr<const Function> kernel;
    std::map<Bits, std::shared_ptr<const Function>> functions;
    std::map<Bits, std::shared_ptr<const Variable>> variables;
    std::string unreadable; ///< if not empty, why this version cannot be run
};

} // namespace irscope::worker::interpreter
