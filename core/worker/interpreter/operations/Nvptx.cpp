// NVPTX's intrinsics. Those that flush subnormal numbers count as inexact, which allows for that.
#include "core/worker/interpreter/operations/Integers.h"
#include "core/worker/interpreter/operations/SubGroups.h"

#include <span>

// NOLINTBEGIN(performance-inefficient-string-concatenation): the table is made once
namespace irscope::worker::interpreter {
namespace {

constexpr Prefix kNvvm{"llvm.nvvm."};
constexpr float kFlushes = 0.25;

void addSpecialRegisters(Table& table) {
    constexpr Prefix kRegister{"llvm.nvvm.read.ptx.sreg."};
    for (std::int64_t dimension = 0; const char* axis : {"x", "y", "z"}) {
        table[kRegister + "tid." + axis] = with(table.at("cl get_local_id"), dimension);
        table[kRegister + "ntid." + axis] = with(table.at("cl get_local_size"), dimension);
        table[kRegister + "ctaid." + axis] = with(table.at("cl get_group_id"), dimension);
        table[kRegister + "nctaid." + axis] = with(table.at("cl get_num_groups"), dimension++);
    }
    alias(table, kRegister,
          {{"laneid", "cl get_sub_group_local_id"}, {"warpsize", "cl get_max_sub_group_size"}});
    table[kRegister + "lanemask.eq"] = each([](Element& x) { return only(x.lane); });
    table[kRegister + "lanemask.lt"] = each([](Element& x) { return lowBits(x.lane); });
    table[kRegister + "lanemask.le"] = each([](Element& x) { return lowBits(x.lane + 1); });
    table[kRegister + "lanemask.ge"] = each([](Element& x) { return ~lowBits(x.lane); });
    table[kRegister + "lanemask.gt"] = each([](Element& x) { return ~lowBits(x.lane + 1); });
}

enum class Shuffle : std::uint8_t { Index, Up, Down, Butterfly };

/// The last three operands are the value, the lane or distance, and the clamp with the mask of segments. A
/// second element of the result says whether the lane was in range.
void shuffleForPtx(Wave& wave, const Instruction& instruction) {
    const auto operands = std::span(instruction.operands).last(3);
    const auto mode = static_cast<Shuffle>(instruction.immediate);
    shuffle(wave, instruction.result.slice(0, 1), operands[0], [&](int lane) {
        const int amount = static_cast<int>(wave.in(operands[1]).bits[lane] & 31);
        const int packed = static_cast<int>(wave.in(operands[2]).bits[lane] & 0xffff);
        const int segments = packed >> 8 & 31;
        const int bound = (lane & segments) | (packed & 31 & ~segments);
        const int source = mode == Shuffle::Up          ? lane - amount
                           : mode == Shuffle::Down      ? lane + amount
                           : mode == Shuffle::Butterfly ? lane ^ amount
                                                        : (lane & segments) | (amount & ~segments);
        const bool isInRange = mode == Shuffle::Up ? source >= bound : source <= bound;
        if (instruction.result.count > 1)
            wave.out(instruction.result, 1).set(lane, {.bits = isInRange ? 1U : 0U});
        return isInRange ? source : lane;
    });
}

void addWarpIntrinsics(Table& table) {
    for (std::int64_t mode = 0; const std::string name : {"idx", "up", "down", "bfly"}) {
        table[kNvvm + "shfl." + name] = table[kNvvm + "shfl.sync." + name] = with({shuffleForPtx}, mode);
        ++mode;
    }
    for (const std::string name : {"any", "all", "ballot"})
        table[kNvvm + "vote." + name] = table[kNvvm + "vote." + name + ".sync"] =
            table.at("cl sub_group_" + name);
    table[kNvvm + "activemask"] = each([](Element& x) { return x.wave.active(); });
    alias(table, kNvvm,
          {{"barrier0", "barrier"},
           {"bar.sync", "barrier"},
           {"barrier.sync", "barrier"},
           {"barrier.n", "barrier"},
           {"barrier.cta.sync.aligned.all", "barrier"},
           {"barrier.cta.sync.all", "barrier"},
           {"bar.warp.sync", "wave barrier"},
           {"membar.cta", "fence"},
           {"membar.gl", "fence"},
           {"membar.sys", "fence"},
           {"nanosleep", "fence"}});
}

Bits permutedForPtx(const Element& x) {
    const Bits both = x.u(1) << 32 | x.u(0);
    Bits result = 0;
    for (unsigned at = 0; at < 4; ++at) {
        const Bits selector = x.u(2) >> 4 * at;
        const Bits byte = both >> 8 * (selector & 7) & 0xff;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * at;
    }
    return result;
}

void addNvvmIntegers(Table& table) {
    alias(table, kNvvm,
          {{"mulhi.i", "signed mulhi"},
           {"mulhi.ll", "signed mulhi"},
           {"mulhi.ui", "unsigned mulhi"},
           {"mulhi.ull", "unsigned mulhi"},
           {"mul24.i", "signed mul24"},
           {"mul24.ui", "unsigned mul24"},
           {"ldg.global.i", "load"},
           {"ldg.global.f", "load"},
           {"ldg.global.p", "load"},
           {"ldu.global.i", "load"},
           {"ldu.global.f", "load"},
           {"isspacep.shared", "is local"},
           {"isspacep.local", "is private"},
           {"internal.addrspace.wrap", "zext"},
           {"ptr.gen.to.param", "zext"},
           {"d2i.lo", "zext"},
           {"atomic.load.inc.32", "atomicrmw uinc_wrap"},
           {"atomic.load.dec.32", "atomicrmw udec_wrap"}});
    table[kNvvm + "isspacep.global"] = each([](Element& x) { return isWide(x.u(0)); });
    table[kNvvm + "d2i.hi"] = each([](Element& x) { return x.u(0) >> 32; });
    table[kNvvm + "lohi.i2d"] = each([](Element& x) { return x.u(1) << 32 | x.u(0); });
    table[kNvvm + "prmt"] = each([](Element& x) { return permutedForPtx(x); });
}

/// Each has the forms `NAME.f`, `NAME.ftz.f` and `NAME.d`, or some of them.
void addFloatForms(Table& table, const std::string& name, const Operation& operation) {
    table[kNvvm + name] = table[kNvvm + name + ".f"] = table[kNvvm + name + ".d"] = operation;
    table[kNvvm + name + ".ftz"] = table[kNvvm + name + ".ftz.f"] = table[kNvvm + name + ".ftz.d"] =
        inexact(operation, std::max(operation.ulps, kFlushes));
}

void addNvvmFloats(Table& table) {
    using Names = std::initializer_list<std::pair<std::string, const char*>>;
    for (const auto& [name, original] : Names{{"fabs", "llvm.fabs"},
                                              {"floor", "llvm.floor"},
                                              {"ceil", "llvm.ceil"},
                                              {"trunc", "llvm.trunc"},
                                              {"round", "llvm.rint"},
                                              {"fmin", "llvm.minnum"},
                                              {"fmax", "llvm.maxnum"},
                                              {"saturate", "saturate"},
                                              {"ex2.approx", "llvm.exp2"},
                                              {"lg2.approx", "llvm.log2"},
                                              {"sin.approx", "llvm.sin"},
                                              {"cos.approx", "llvm.cos"},
                                              {"rsqrt.approx", "cl rsqrt"},
                                              {"sqrt", "cl sqrt"},
                                              {"sqrt.approx", "cl sqrt"}})
        addFloatForms(table, name, Operation(table.at(original)));
    addFloatForms(table, "rcp.approx", inexact(table.at("reciprocal"), 1));
    addFloatForms(table, "div.approx", inexact(table.at("fdiv"), 2));
    addFloatForms(table, "div.full", inexact(table.at("fdiv"), 2));

    for (const auto& [mode, rounding] : {std::pair(".rn", FE_TONEAREST), std::pair(".rz", FE_TOWARDZERO),
                                         std::pair(".rp", FE_UPWARD), std::pair(".rm", FE_DOWNWARD)}) {
        for (const auto& [name, original] : Names{{"add", "fadd"},
                                                  {"mul", "fmul"},
                                                  {"div", "fdiv"},
                                                  {"fma", "llvm.fma"},
                                                  {"sqrt", "llvm.sqrt"},
                                                  {"rcp", "reciprocal"},
                                                  {"d2f", "fptrunc"},
                                                  {"i2f", "sitofp"},
                                                  {"i2d", "sitofp"},
                                                  {"ll2f", "sitofp"},
                                                  {"ll2d", "sitofp"},
                                                  {"ui2f", "uitofp"},
                                                  {"ui2d", "uitofp"},
                                                  {"ull2f", "uitofp"},
                                                  {"ull2d", "uitofp"},
                                                  {"f2i", "cl convert sat"},
                                                  {"d2i", "cl convert sat"},
                                                  {"f2ui", "cl convert unsigned sat"},
                                                  {"d2ui", "cl convert unsigned sat"},
                                                  {"f2ll", "cl convert sat"},
                                                  {"d2ll", "cl convert sat"},
                                                  {"f2ull", "cl convert unsigned sat"},
                                                  {"d2ull", "cl convert unsigned sat"}})
            addFloatForms(table, name + mode, rounded(table.at(original), rounding));
    }
}

/// CUDA's libdevice and ROCm's OCML, where they are not linked, have C's names for these.
void addDeviceLibraries(Table& table) {
    for (const std::string name :
         {"sin",  "cos",   "tan",   "asin",  "acos",  "atan",     "atan2", "sinh",  "cosh",
          "tanh", "exp",   "exp2",  "exp10", "expm1", "log",      "log2",  "log10", "log1p",
          "pow",  "sqrt",  "rsqrt", "cbrt",  "hypot", "erf",      "erfc",  "fabs",  "floor",
          "ceil", "trunc", "round", "rint",  "fma",   "copysign", "fmin",  "fmax",  "fmod"}) {
        const Operation operation = table.at("cl " + name);
        for (const std::string& symbol : {"__nv_" + name, "__nv_" + name + 'f', "__nv_fast_" + name + 'f',
                                          "__ocml_" + name + "_f32", "__ocml_" + name + "_f64"})
            table[symbol] = operation;
    }
    alias(table, {"__nv_"},
          {{"isinff", "cl isinf"},
           {"isinfd", "cl isinf"},
           {"isnanf", "cl isnan"},
           {"isnand", "cl isnan"},
           {"finitef", "cl isfinite"},
           {"isfinited", "cl isfinite"},
           {"sinpif", "cl sinpi"},
           {"sinpi", "cl sinpi"},
           {"cospif", "cl cospi"},
           {"cospi", "cl cospi"},
           {"min", "llvm.smin"},
           {"max", "llvm.smax"},
           {"umin", "llvm.umin"},
           {"umax", "llvm.umax"},
           {"popc", "llvm.ctpop"},
           {"clz", "llvm.ctlz"}});
}

} // namespace

void addNvptx(Table& table) {
    addSpecialRegisters(table);
    addWarpIntrinsics(table);
    addNvvmIntegers(table);
    addNvvmFloats(table);
    addDeviceLibraries(table);
}

} // namespace irscope::worker::interpreter
// NOLINTEND(performance-inefficient-string-concatenation)
