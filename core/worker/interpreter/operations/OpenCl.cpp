// OpenCL's built-ins, for modules that call them and do not define them. Those of mathematics are in
// `Floats.cpp`. An entry "cl float NAME" or "cl unsigned NAME" is chosen by the type of the first argument.
#include "core/worker/interpreter/operations/Accesses.h"
#include "core/worker/interpreter/operations/Integers.h"

namespace irscope::worker::interpreter {
namespace {

Bits sizeIn(const Size3& size, Bits dimension) {
    return dimension < size.size() ? size.at(dimension) : 1;
}

Bits globalIdOf(Element& x, Bits dimension) {
    return x.wave.groupId(dimension) * sizeIn(x.wave.run.dispatch.groupSize, dimension) +
           x.wave.localId(x.lane, dimension);
}

Bits globalSizeOf(const Element& x, Bits dimension) {
    return sizeIn(x.wave.run.dispatch.groups, dimension) * sizeIn(x.wave.run.dispatch.groupSize, dimension);
}

/// The operand, or for a vendor's intrinsic without one the immediate.
Bits dimensionOf(const Element& x) {
    return x.instruction.operands.empty() ? x.instruction.immediate : x.u(0);
}

void addWorkItemFunctions(Table& table) {
    table["cl get_local_id"] = each([](Element& x) { return x.wave.localId(x.lane, dimensionOf(x)); });
    table["cl get_group_id"] = each([](Element& x) { return x.wave.groupId(dimensionOf(x)); });
    table["cl get_global_id"] = each([](Element& x) { return globalIdOf(x, dimensionOf(x)); });
    table["cl get_local_size"] = table["cl get_enqueued_local_size"] =
        each([](Element& x) { return sizeIn(x.wave.run.dispatch.groupSize, dimensionOf(x)); });
    table["cl get_num_groups"] =
        each([](Element& x) { return sizeIn(x.wave.run.dispatch.groups, dimensionOf(x)); });
    table["cl get_global_size"] = each([](Element& x) { return globalSizeOf(x, dimensionOf(x)); });
    table["cl get_global_offset"] = table["zero"] = each([](Element&) { return 0; });
    table["cl get_work_dim"] = each([](Element& x) { return x.wave.run.dispatch.dimensions(); });
    table["cl get_local_linear_id"] = each([](Element& x) {
        x.wave.noteReadOfLocalId(0);
        return x.wave.workItem(x.lane) % x.wave.run.dispatch.itemsOfGroup();
    });
    table["cl get_global_linear_id"] = each([](Element& x) {
        return (globalIdOf(x, 2) * globalSizeOf(x, 1) + globalIdOf(x, 1)) * globalSizeOf(x, 0) +
               globalIdOf(x, 0);
    });
    alias(table, {"cl "},
          {{"barrier", "barrier"},
           {"work_group_barrier", "barrier"},
           {"mem_fence", "fence"},
           {"read_mem_fence", "fence"},
           {"write_mem_fence", "fence"},
           {"atomic_work_item_fence", "fence"},
           {"prefetch", "fence"}});
    alias(table, {"cl __spirv_BuiltIn"},
          {{"GlobalInvocationId", "cl get_global_id"},
           {"LocalInvocationId", "cl get_local_id"},
           {"WorkgroupId", "cl get_group_id"},
           {"WorkgroupSize", "cl get_local_size"},
           {"EnqueuedWorkgroupSize", "cl get_local_size"},
           {"NumWorkgroups", "cl get_num_groups"},
           {"GlobalSize", "cl get_global_size"},
           {"GlobalOffset", "zero"},
           {"WorkDim", "cl get_work_dim"},
           {"GlobalLinearId", "cl get_global_linear_id"},
           {"LocalInvocationIndex", "cl get_local_linear_id"}});
}

/// An integer operand, as the built-in's overload reads it.
Int128 integerOf(const Element& x, std::size_t index) {
    return x.has(Instruction::Unsigned) ? Int128{x.u(index)} : Int128{x.s(index)};
}

Bits product24(Element& x) {
    const Scalar narrow{.bits = 24};
    for (const std::size_t index : {0, 1})
        x.poisonIf(saturated(integerOf(x, index), narrow, !x.has(Instruction::Unsigned)) !=
                   integerOf(x, index));
    return x.u(0) * x.u(1);
}

Bits highProduct(const Element& x) {
    return static_cast<Bits>(static_cast<UInt128>(integerOf(x, 0)) * static_cast<UInt128>(integerOf(x, 1)) >>
                             x.width());
}

void addIntegerFunctions(Table& table) {
    alias(table, {"cl "},
          {{"min", "llvm.smin"},
           {"max", "llvm.smax"},
           {"unsigned min", "llvm.umin"},
           {"unsigned max", "llvm.umax"},
           {"add_sat", "llvm.sadd.sat"},
           {"sub_sat", "llvm.ssub.sat"},
           {"unsigned add_sat", "llvm.uadd.sat"},
           {"unsigned sub_sat", "llvm.usub.sat"},
           {"abs", "llvm.abs"},
           {"unsigned abs", "concatenate"},
           {"clz", "llvm.ctlz"},
           {"ctz", "llvm.cttz"},
           {"popcount", "llvm.ctpop"}});
    table["cl clamp"] = each(
        [](Element& x) { return std::min(std::max(integerOf(x, 0), integerOf(x, 1)), integerOf(x, 2)); });
    table["cl abs_diff"] = each([](Element& x) {
        return std::max(integerOf(x, 0), integerOf(x, 1)) - std::min(integerOf(x, 0), integerOf(x, 1));
    });
    table["cl hadd"] = each([](Element& x) { return (integerOf(x, 0) + integerOf(x, 1)) >> 1; });
    table["cl rhadd"] = each([](Element& x) { return (integerOf(x, 0) + integerOf(x, 1) + 1) >> 1; });
    table["cl mul24"] = each([](Element& x) { return product24(x); });
    table["cl mad24"] = each([](Element& x) { return product24(x) + x.u(2); });
    table["cl mul_hi"] = each([](Element& x) { return highProduct(x); });
    table["cl mad_hi"] = each([](Element& x) { return highProduct(x) + x.u(2); });
    table["cl rotate"] = each([](Element& x) {
        return (UInt128{x.u(0)} << x.width() | x.u(0)) << x.u(1) % x.width() >> x.width();
    });
    table["cl upsample"] = each([](Element& x) { return x.u(0) << x.types[1].bits | x.u(1); });
    table["cl bitselect"] = each([](Element& x) { return (x.u(0) & ~x.u(2)) | (x.u(1) & x.u(2)); });
    table["cl select"] = each(
        [](Element& x) { return x.u((x.instruction.result.count > 1 ? x.s(2) < 0 : x.s(2) != 0) ? 1 : 0); });
}

/// Returns the first of these, and stores the second through the last operand.
template <typename Returned, typename Stored>
void withStoredResult(Wave& wave, const Instruction& instruction) {
    const Operand& stored = instruction.result;
    runPart(wave, instruction, inexact(each(Stored()), instruction.ulps), stored, {instruction.operands[0]});
    for (const int lane : EachLane{wave.active()})
        if (const std::optional<Bits> address = addressIn(wave, instruction.operands.back(), lane))
            storeOperand(wave, lane, instruction.operands.back(), *address, stored);
    runPart(wave, instruction, inexact(each(Returned()), instruction.ulps), instruction.result,
            {instruction.operands[0]});
}

void addFloatFunctions(Table& table) {
    for (const std::string name :
         {"fabs", "copysign", "floor", "ceil", "trunc", "round", "rint", "fma", "ldexp"})
        table["cl " + name] = table.at("llvm." + name);
    alias(table, {"cl "},
          {{"fmin", "llvm.minnum"},
           {"fmax", "llvm.maxnum"},
           {"float min", "llvm.minnum"},
           {"float max", "llvm.maxnum"},
           {"fmod", "frem"},
           {"mad", "llvm.fmuladd"},
           {"divide", "fdiv"},
           {"recip", "reciprocal"}});
    table["cl sqrt"] = inexact(table.at("llvm.sqrt"), 3);
    table["cl float clamp"] = each([](Element& x) { return std::fmin(std::fmax(x.f(0), x.f(1)), x.f(2)); });
    table["cl fdim"] = each([](Element& x) { return std::fdim(x.f(0), x.f(1)); });
    table["cl remainder"] = each([](Element& x) { return std::remainder(x.f(0), x.f(1)); });
    table["cl logb"] = each([](Element& x) { return std::logb(x.f(0)); });
    table["cl step"] = each([](Element& x) { return x.f(1) < x.f(0) ? 0.0 : 1.0; });
    table["cl sign"] = each([](Element& x) {
        return x.f(0) > 0 ? 1 : x.f(0) < 0 ? -1 : x.f(0) == 0 ? x.f(0) : 0;
    });
    table["cl mix"] =
        inexact(each([](Element& x) { return x.f(0) + x.blurred(x.f(1) - x.f(0)) * x.f(2); }), 1);
    table["cl smoothstep"] =
        inexact(each([](Element& x) {
                    const double t = std::fmin(std::fmax((x.f(2) - x.f(0)) / (x.f(1) - x.f(0)), 0), 1);
                    return t * t * (3 - 2 * t);
                }),
                kApproximate);

    const auto floor = [](Element& x) { return std::floor(x.f(0)); };
    const auto aboveFloor = [](Element& x) {
        return std::isinf(x.f(0))
                   ? 0
                   : std::min(x.f(0) - std::floor(x.f(0)), toDouble(toFloatBits(1, x.type()) - 1, x.type()));
    };
    const auto whole = [](Element& x) { return std::trunc(x.f(0)); };
    const auto rest = [](Element& x) { return std::isinf(x.f(0)) ? 0 : std::fmod(x.f(0), 1); };
    const auto sine = [](Element& x) { return std::sin(x.blurred(x.f(0))); };
    const auto cosine = [](Element& x) { return std::cos(x.blurred(x.f(0))); };
    table["cl fract"] = {withStoredResult<decltype(aboveFloor), decltype(floor)>};
    table["cl modf"] = {withStoredResult<decltype(rest), decltype(whole)>};
    table["cl sincos"] = {.run = withStoredResult<decltype(sine), decltype(cosine)>, .ulps = kApproximate};
}

/// True is 1 in a scalar, and has all bits set in a vector.
template <typename Test>
Operation relation(Test /*test*/) {
    return each([](Element& x) { return !Test()(x) ? 0 : x.instruction.result.count > 1 ? -1 : 1; });
}

/// `any` and `all` look at the elements' signs. The immediate is 1 for `all`.
void testSigns(Wave& wave, const Instruction& instruction) {
    const Operand& vector = instruction.operands[0];
    for (const int lane : EachLane{wave.active()}) {
        Value result;
        std::uint32_t negatives = 0;
        for (std::uint32_t element = 0; element < vector.count; ++element) {
            negatives += (wave.in(vector, element).bits[lane] & vector.type.signBit()) != 0 ? 1 : 0;
            taint(result, wave.in(vector, element)[lane]);
        }
        result.bits = (instruction.immediate != 0 ? negatives == vector.count : negatives > 0) ? 1 : 0;
        result.undef &= 1;
        wave.out(instruction.result).set(lane, result);
    }
}

void addRelations(Table& table) {
    table["cl isequal"] = relation([](Element& x) { return x.f(0) == x.f(1); });
    table["cl isnotequal"] = relation([](Element& x) { return x.f(0) != x.f(1); });
    table["cl isgreater"] = relation([](Element& x) { return x.f(0) > x.f(1); });
    table["cl isgreaterequal"] = relation([](Element& x) { return x.f(0) >= x.f(1); });
    table["cl isless"] = relation([](Element& x) { return x.f(0) < x.f(1); });
    table["cl islessequal"] = relation([](Element& x) { return x.f(0) <= x.f(1); });
    table["cl isordered"] = relation([](Element& x) { return !std::isunordered(x.f(0), x.f(1)); });
    table["cl isunordered"] = relation([](Element& x) { return std::isunordered(x.f(0), x.f(1)); });
    table["cl isfinite"] = relation([](Element& x) { return std::isfinite(x.f(0)); });
    table["cl isinf"] = relation([](Element& x) { return std::isinf(x.f(0)); });
    table["cl isnan"] = relation([](Element& x) { return std::isnan(x.f(0)); });
    table["cl signbit"] = relation([](Element& x) { return x.s(0) < 0; });
    table["cl isnormal"] = relation(
        [](Element& x) { return std::isfinite(x.f(0)) && std::fabs(x.f(0)) >= smallestNormal(x.types[0]); });
    table["cl any"] = {testSigns};
    table["cl all"] = with({testSigns}, 1);
}

/// A function of whole vectors. `Function` is given both operands' elements, and the index of the result's.
template <typename Function>
Operation geometric(Function /*function*/) {
    const Handler run = [](Wave& wave, const Instruction& instruction) {
        const Element x{.wave = wave, .instruction = instruction, .isNoisy = wave.run.isNoisy()};
        wave.run.outcome.isInexact = true;
        for (const int lane : EachLane{wave.active()}) {
            Value result;
            std::array<std::array<double, 4>, 2> vectors{};
            for (std::size_t index = 0; index < std::min(instruction.operands.size(), vectors.size());
                 ++index)
                for (std::uint32_t element = 0; element < std::min(instruction.operands[index].count, 4U);
                     ++element) {
                    const Value value = wave.in(instruction.operands[index], element)[lane];
                    vectors[index][element] = x.blurred(toDouble(value.bits, x.type()));
                    taint(result, value);
                }
            result.undef &= x.type().mask();
            for (std::uint32_t element = 0; element < std::min(instruction.result.count, 4U); ++element) {
                result.bits = toFloatBits(Function()(vectors[0], vectors[1], element), x.type());
                wave.out(instruction.result, element).set(lane, result);
            }
        }
    };
    return {.run = run, .ulps = 2};
}

void addGeometry(Table& table) {
    using Vector = const std::array<double, 4>&;
    static constexpr auto distance = [](Vector p, Vector q, std::uint32_t) {
        return std::hypot(std::hypot(p[0] - q[0], p[1] - q[1]), std::hypot(p[2] - q[2], p[3] - q[3]));
    };
    table["cl length"] = table["cl distance"] = geometric(distance);
    table["cl dot"] = geometric([](Vector p, Vector q, std::uint32_t) {
        return p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];
    });
    table["cl normalize"] = geometric(
        [](Vector p, Vector q, std::uint32_t at) { return p[at] == 0 ? p[at] : p[at] / distance(p, q, at); });
    table["cl cross"] = geometric([](Vector p, Vector q, std::uint32_t at) {
        return at == 3 ? 0 : p[(at + 1) % 3] * q[(at + 2) % 3] - p[(at + 2) % 3] * q[(at + 1) % 3];
    });
}

/// The immediate has bit 0 set for a signed result, and bit 1 for one that saturates.
Bits converted(Element& x) {
    const bool isSigned = (x.instruction.immediate & 1) != 0;
    if (x.type().isFloat())
        return x.types[0].isFloat()           ? toFloatBits(x.f(0), x.type())
               : x.has(Instruction::Unsigned) ? toFloatBits(x.u(0), x.type())
                                              : toFloatBits(x.s(0), x.type());
    const Int128 number = x.types[0].isFloat() ? truncated(std::nearbyint(x.f(0))) : integerOf(x, 0);
    const Int128 nearest = saturated(number, x.type(), isSigned);
    if ((x.instruction.immediate & 2) != 0)
        return static_cast<Bits>(nearest);
    x.poisonIf(x.types[0].isFloat() && (nearest != number || std::isnan(x.f(0))));
    return static_cast<Bits>(number);
}

/// The last two operands are an index and a pointer. With an immediate, memory holds halves.
std::optional<Bits> addressOfVector(Wave& wave, const Instruction& instruction, const Operand& vector,
                                    int lane) {
    const Operand& index = instruction.operands[instruction.operands.size() - 2];
    const std::optional<Bits> position = wave.decisive(wave.in(index)[lane], lane, "an address");
    const std::optional<Bits> base =
        position ? addressIn(wave, instruction.operands.back(), lane) : std::nullopt;
    if (!position || !base)
        return std::nullopt;
    const unsigned bytes = instruction.immediate != 0 ? kHalf.bytes() : vector.type.bytes();
    return (*base + *position * vector.count * bytes) & instruction.operands.back().type.mask();
}

void loadVector(Wave& wave, const Instruction& instruction) {
    Operand loaded = instruction.result;
    loaded.type = instruction.immediate != 0 ? kHalf : loaded.type;
    for (const int lane : EachLane{wave.active()})
        if (const std::optional<Bits> address = addressOfVector(wave, instruction, loaded, lane))
            loadOperand(wave, lane, instruction.operands.back(), *address, loaded);
    if (instruction.immediate != 0)
        runPart(wave, instruction, operationNamed("fpext"), instruction.result, {loaded});
}

void storeVector(Wave& wave, const Instruction& instruction) {
    const Operand& vector = instruction.operands[0];
    const Scalar type = instruction.immediate != 0 ? kHalf : vector.type;
    std::vector<Value> values(vector.count);
    for (const int lane : EachLane{wave.active()}) {
        std::fesetround(instruction.rounding);
        for (std::uint32_t element = 0; element < vector.count; ++element) {
            Value& value = values[element] = wave.in(vector, element)[lane];
            value.bits =
                type != vector.type ? toFloatBits(toDouble(value.bits, vector.type), type) : value.bits;
        }
        std::fesetround(FE_TONEAREST);
        if (const std::optional<Bits> address = addressOfVector(wave, instruction, vector, lane))
            storeValues(wave, lane, instruction.operands.back(), *address, type, values);
    }
}

void addConversionsAndAccesses(Table& table) {
    const Operation conversion = each([](Element& x) { return converted(x); });
    table["cl convert unsigned"] = conversion;
    table["cl convert"] = with(conversion, 1);
    table["cl convert unsigned sat"] = with(conversion, 2);
    table["cl convert sat"] = with(conversion, 3);
    table["cl vload"] = {loadVector};
    table["cl vstore"] = {storeVector};
    table["cl vload_half"] = with({loadVector}, 1);
    table["cl vstore_half"] = with({storeVector}, 1);
    for (const std::string name : {"add", "sub", "and", "or", "xor", "min", "max", "xchg"})
        table["cl atomic_" + name] = table.at("atomicrmw " + name);
    for (const std::string name : {"add", "sub", "min", "max"})
        table["cl float atomic_" + name] = table.at("atomicrmw f" + name);
    alias(table, {"cl "},
          {{"unsigned atomic_min", "atomicrmw umin"},
           {"unsigned atomic_max", "atomicrmw umax"},
           {"atomic_exchange", "atomicrmw xchg"},
           {"atomic_cmpxchg", "cmpxchg"}});
    table["cl atomic_inc"] = with(table.at("atomicrmw add"), 1);
    table["cl atomic_dec"] = with(table.at("atomicrmw sub"), 1);
}

} // namespace

void addOpenCl(Table& table) {
    addWorkItemFunctions(table);
    addIntegerFunctions(table);
    addFloatFunctions(table);
    addRelations(table);
    addGeometry(table);
    addConversionsAndAccesses(table);
}

} // namespace irscope::worker::interpreter
