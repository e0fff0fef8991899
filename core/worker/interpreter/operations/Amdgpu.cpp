// AMDGPU's intrinsics, and the work-item functions of ROCm's device library.
#include "core/worker/interpreter/operations/Integers.h"
#include "core/worker/interpreter/operations/SubGroups.h"

namespace irscope::worker::interpreter {
namespace {

constexpr Prefix kAmdgcn{"llvm.amdgcn."};

/// Gives `{ i1, mask }`. A lane's mask is only its own bit here: whether it still has to take the other side.
void enterRegion(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()}) {
        Value enters = wave.in(instruction.operands[0])[lane];
        enters.bits = enters.bits != 0 ? 1 : 0;
        enters.undef = enters.undef != 0 ? 1 : 0;
        wave.out(instruction.result, 0).set(lane, enters);
        enters.bits ^= 1;
        wave.out(instruction.result, 1).set(lane, enters);
    }
}

void addDispatchIntrinsics(Table& table) {
    for (std::int64_t dimension = 0; const char* axis : {"x", "y", "z"}) {
        table[kAmdgcn + "workitem.id." + axis] = with(table.at("cl get_local_id"), dimension);
        table[kAmdgcn + "workgroup.id." + axis] = with(table.at("cl get_group_id"), dimension++);
    }
    for (const std::string name : {"get_local_id", "get_group_id", "get_global_id", "get_local_size",
                                   "get_num_groups", "get_global_size", "get_global_offset"})
        table["__ockl_" + name] = table.at("cl " + name);
    table["__atomic_work_item_fence"] = table.at("fence");
    table[kAmdgcn + "dispatch.ptr"] = each([](Element&) { return wideAddress(kDispatchPacket); });
    table[kAmdgcn + "kernarg.segment.ptr"] = each([](Element&) { return wideAddress(kKernargSegment); });
    table[kAmdgcn + "implicitarg.ptr"] = each([](Element& x) {
        return wideAddress(kKernargSegment) + x.wave.run.program.kernel->hiddenArgumentsOffset;
    });
    table[kAmdgcn + "lds.kernel.id"] = each([](Element& x) {
        x.poisonIf(!x.wave.run.program.kernel->ldsKernelId);
        return x.wave.run.program.kernel->ldsKernelId.value_or(0);
    });
    alias(table, kAmdgcn,
          {{"wavefrontsize", "cl get_max_sub_group_size"},
           {"wave.id", "cl get_sub_group_id"},
           {"is.shared", "is local"},
           {"is.private", "is private"},
           {"addrspacecast.nonnull", "zext"},
           {"s.barrier", "barrier"},
           {"s.barrier.wait", "barrier"},
           {"wave.barrier", "wave barrier"},
           {"unreachable", "unreachable"}});
    for (const char* name : {"s.barrier.signal", "end.cf", "s.waitcnt", "s.sleep", "s.setprio", "s.nop",
                             "sched.barrier", "sched.group.barrier", "iglp.opt"})
        table[kAmdgcn + name] = {doNothing};
    table[kAmdgcn + "if"] = table[kAmdgcn + "else"] = {enterRegion};
    table[kAmdgcn + "if.break"] = each([](Element& x) { return x.u(0) | x.u(1); }, UndefRule::Or);
    table[kAmdgcn + "loop"] = each([](Element& x) { return x.u(0) != 0; });
}

/// The field of `width` bits at `offset`, of which only the low bits count.
Bits fieldOf(const Element& x, bool isSigned) {
    const unsigned offset = x.u(1) % x.width();
    const unsigned width = std::min<unsigned>(x.u(2) % x.width(), x.width() - offset);
    const Bits field = x.u(0) >> offset & lowBits(width);
    return isSigned && width > 0 ? signExtended(field, width) : field;
}

Bits permutedBytes(const Element& x) {
    const Bits both = x.u(0) << 32 | x.u(1);
    Bits result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        const Bits selector = x.u(2) >> at & 0xff;
        const Bits byte = selector < 8    ? both >> 8 * selector & 0xff
                          : selector < 12 ? (both >> (16 * (selector - 8) + 15) & 1) * 0xff
                          : selector > 12 ? 0xff
                                          : 0;
        result |= byte << at;
    }
    return result;
}

Bits dotOfBytes(const Element& x, bool isSigned) {
    Int128 sum = isSigned ? Int128{x.s(2)} : Int128{x.u(2)};
    for (unsigned at = 0; at < 32; at += 8)
        sum += isSigned ? signExtended(x.u(0) >> at, 8) * signExtended(x.u(1) >> at, 8)
                        : static_cast<std::int64_t>((x.u(0) >> at & 0xff) * (x.u(1) >> at & 0xff));
    return static_cast<Bits>(x.u(3) != 0 ? saturated(sum, x.type(), isSigned) : sum);
}

void addAmdArithmetic(Table& table) {
    alias(table, kAmdgcn,
          {{"rsq", "cl rsqrt"},
           {"exp2", "llvm.exp2"},
           {"log", "llvm.log2"},
           {"tanh", "llvm.tanh"},
           {"ldexp", "llvm.ldexp"},
           {"frexp.mant", "mantissa"},
           {"frexp.exp", "exponent"},
           {"fract", "fraction"},
           {"class", "llvm.is.fpclass"},
           {"fmad.ftz", "llvm.fmuladd"},
           {"mul.i24", "signed mul24"},
           {"mul.u24", "unsigned mul24"},
           {"alignbit", "llvm.fshr"},
           {"atomic.inc", "atomicrmw uinc_wrap"},
           {"atomic.dec", "atomicrmw udec_wrap"},
           {"ds.fadd", "atomicrmw fadd"},
           {"global.atomic.fadd", "atomicrmw fadd"},
           {"flat.atomic.fadd", "atomicrmw fadd"}});
    table[kAmdgcn + "rcp"] = inexact(table.at("reciprocal"), 1);
    table[kAmdgcn + "sqrt"] = inexact(table.at("llvm.sqrt"), 1);
    table[kAmdgcn + "fdiv.fast"] = inexact(table.at("fdiv"), 2.5);
    table[kAmdgcn + "fmul.legacy"] =
        each([](Element& x) { return x.f(0) == 0 || x.f(1) == 0 ? 0 : x.f(0) * x.f(1); });
    table[kAmdgcn + "fmed3"] = each([](Element& x) {
        const double low = std::fmin(x.f(0), x.f(1));
        return std::isnan(x.f(0)) || std::isnan(x.f(1)) || std::isnan(x.f(2))
                   ? std::fmin(low, x.f(2))
                   : std::fmax(low, std::fmin(std::fmax(x.f(0), x.f(1)), x.f(2)));
    });
    table[kAmdgcn + "mulhi.i24"] =
        each([](Element& x) { return signExtended(x.u(0), 24) * signExtended(x.u(1), 24) >> 32; });
    table[kAmdgcn + "mulhi.u24"] =
        each([](Element& x) { return (x.u(0) & lowBits(24)) * (x.u(1) & lowBits(24)) >> 32; });
    table[kAmdgcn + "ubfe"] = each([](Element& x) { return fieldOf(x, false); });
    table[kAmdgcn + "sbfe"] = each([](Element& x) { return fieldOf(x, true); });
    table[kAmdgcn + "perm"] = each([](Element& x) { return permutedBytes(x); });
    table[kAmdgcn + "alignbyte"] =
        each([](Element& x) { return (x.u(0) << 32 | x.u(1)) >> 8 * (x.u(2) & 3); });
    table[kAmdgcn + "sdot4"] = each([](Element& x) { return dotOfBytes(x, true); });
    table[kAmdgcn + "udot4"] = each([](Element& x) { return dotOfBytes(x, false); });
}

/// The lane that a DPP control reads from. It is -1 for none, and nothing for a control that is not known.
std::optional<int> dppSource(int control, int lane, int waveSize) {
    const int row = lane & ~15;
    const int amount = control & 15;
    if (control < 0x100)
        return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
    switch (control & ~15) {
    case 0x100: return (lane & 15) + amount < 16 ? lane + amount : -1;
    case 0x110: return (lane & 15) >= amount ? lane - amount : -1;
    case 0x120: return row | ((lane - amount) & 15);
    case 0x150: return row | amount;
    case 0x160: return lane ^ amount;
    default: break;
    }
    switch (control) {
    case 0x130: return lane + 1 < waveSize ? lane + 1 : -1;
    case 0x134: return (lane + 1) % waveSize;
    case 0x138: return lane - 1;
    case 0x13c: return (lane + waveSize - 1) % waveSize;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row - 1;
    case 0x143: return lane >= 32 ? 31 : -1;
    default: return std::nullopt;
    }
}

/// The operands are the old value, the source, the control, the masks of rows and banks, and `bound_ctrl`.
void updateDpp(Wave& wave, const Instruction& instruction) {
    wave.synchronize();
    const auto constant = [&](std::size_t index) {
        return static_cast<int>(wave.in(instruction.operands[index]).bits[0]);
    };
    wave.copy(instruction.result, instruction.operands[0], wave.active());
    for (const int lane : EachLane{wave.active()}) {
        const std::optional<int> source = dppSource(constant(2), lane, static_cast<int>(wave.run.waveSize));
        if (!source) {
            wave.unsupported("the DPP control " + std::to_string(constant(2)));
            return;
        }
        const bool isValid = *source >= 0 && (wave.active() & only(*source)) != 0;
        const bool isEnabled = (constant(3) >> lane / 16 & 1) != 0 && (constant(4) >> lane / 4 % 4 & 1) != 0;
        for (std::uint32_t element = 0;
             isEnabled && (isValid || constant(5) != 0) && element < instruction.result.count; ++element)
            wave.out(instruction.result, element)
                .set(lane, isValid ? wave.in(instruction.operands[1], element)[*source] : Value());
    }
}

/// The operands are the old value, the source, the two halves of the selectors, and whether an inactive lane
/// is read, or else gives 0. The immediate is 16 for the other row.
void permuteRow(Wave& wave, const Instruction& instruction) {
    wave.synchronize();
    for (const int lane : EachLane{wave.active()}) {
        const auto operand = [&](std::size_t index) {
            return wave.in(instruction.operands[index]).bits[lane];
        };
        const Bits selector = (operand(3) << 32 | operand(2)) >> 4 * (lane & 15) & 15;
        const auto source = static_cast<int>(((lane & ~15) ^ instruction.immediate) | selector);
        for (std::uint32_t element = 0; element < instruction.result.count; ++element)
            wave.out(instruction.result, element)
                .set(lane, (wave.active() & only(source)) != 0
                               ? wave.in(instruction.operands[1], element)[source]
                           : operand(4) != 0 ? Value{.undef = instruction.result.type.mask()}
                           : operand(5) != 0 ? Value()
                                             : wave.in(instruction.operands[0], element)[lane]);
    }
}

void swizzle(Wave& wave, const Instruction& instruction) {
    const Bits pattern = wave.in(instruction.operands[1]).bits[0];
    if (pattern >= 0xc000) {
        wave.unsupported("llvm.amdgcn.ds.swizzle with a rotation");
        return;
    }
    shuffle(wave, instruction.result, instruction.operands[0], [&](Bits lane) {
        return pattern >= 0x8000 ? (lane & ~Bits{3}) | (pattern >> 2 * (lane & 3) & 3)
                                 : (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
    });
}

/// `llvm.amdgcn.icmp` and `fcmp` are the ballot of a comparison, whose predicate is the third operand.
void compareLanes(Wave& wave, const Instruction& instruction) {
    constexpr std::array kPredicates{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
    constexpr Bits kFirstIntegerPredicate = 32;
    const Bits predicate = wave.in(instruction.operands[2]).bits[0];
    if (predicate >= kFirstIntegerPredicate + kPredicates.size()) {
        wave.unsupported("the predicate " + std::to_string(predicate));
        return;
    }
    runPart(wave, instruction,
            predicate < kFirstIntegerPredicate
                ? with(operationNamed("fcmp"), static_cast<std::int64_t>(predicate))
                : operationNamed(std::string("icmp ") + kPredicates.at(predicate - kFirstIntegerPredicate)),
            instruction.result, {instruction.operands[0], instruction.operands[1]});
    runPart(wave, instruction, operationNamed("cl sub_group_ballot"), instruction.result,
            {instruction.result});
}

void addAmdLaneIntrinsics(Table& table) {
    alias(table, kAmdgcn,
          {{"ballot", "cl sub_group_ballot"},
           {"readfirstlane", "cl sub_group_broadcast_first"},
           {"readlane", "cl sub_group_broadcast"}});
    table[kAmdgcn + "icmp"] = table[kAmdgcn + "fcmp"] = {compareLanes};
    table[kAmdgcn + "update.dpp"] = {updateDpp};
    table[kAmdgcn + "ds.swizzle"] = {swizzle};
    table[kAmdgcn + "permlane16"] = {permuteRow};
    table[kAmdgcn + "permlanex16"] = with({permuteRow}, 16);
    table["register exec"] = table["register exec_lo"] = each([](Element& x) { return x.wave.active(); });
    table["register exec_hi"] = each([](Element& x) { return x.wave.active() >> 32; });
    table[kAmdgcn + "inverse.ballot"] = each([](Element& x) { return x.u(0) >> x.lane; });
    table[kAmdgcn + "mbcnt.lo"] = each([](Element& x) {
        x.wave.noteReadOfLocalId(0);
        return x.u(1) + std::popcount(x.u(0) & lowBits(x.lane));
    });
    table[kAmdgcn + "mbcnt.hi"] =
        each([](Element& x) { return x.u(1) + std::popcount(x.u(0) << 32 & lowBits(x.lane)); });
    table[kAmdgcn + "ds.bpermute"] = {[](Wave& wave, const Instruction& instruction) {
        shuffle(wave, instruction.result, instruction.operands[1], [&](int lane) {
            return wave.in(instruction.operands[0]).bits[lane] / 4 % wave.run.waveSize;
        });
    }};
    table[kAmdgcn + "writelane"] = {[](Wave& wave, const Instruction& instruction) {
        const Bits lane =
            wave.in(instruction.operands[1]).bits[std::countr_zero(wave.active())] % wave.run.waveSize;
        wave.copy(instruction.result, instruction.operands[2], wave.active());
        wave.copy(instruction.result, instruction.operands[0], wave.active() & only(static_cast<int>(lane)));
    }};
}

} // namespace

void addAmdgpu(Table& table) {
    addDispatchIntrinsics(table);
    addAmdArithmetic(table);
    addAmdLaneIntrinsics(table);
}

} // namespace irscope::worker::interpreter
