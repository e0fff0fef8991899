// Operations across the lanes of a wave, and OpenCL's names for them.
#include "core/worker/interpreter/operations/SubGroups.h"

#include <cmath>

namespace irscope::worker::interpreter {
namespace {

Bits identityOf(const std::string& step, Scalar type) {
    if (type.isFloat())
        return toFloatBits(step == "fadd"          ? 0
                           : step == "fmul"        ? 1
                           : step == "llvm.minnum" ? HUGE_VAL
                                                   : -HUGE_VAL,
                           type);
    if (step == "llvm.smin" || step == "llvm.smax")
        return step == "llvm.smin" ? type.signBit() - 1 : type.signBit();
    return step == "and" || step == "llvm.umin" ? type.mask() : step == "mul" ? 1 : 0;
}

/// The immediate is the `Scan`, plus 4 for a minimum and 8 for a maximum.
void scanForOpenCl(Wave& wave, const Instruction& instruction) {
    constexpr std::array kSteps{std::array{"add", "add", "fadd"},
                                std::array{"llvm.smin", "llvm.umin", "llvm.minnum"},
                                std::array{"llvm.smax", "llvm.umax", "llvm.maxnum"}};
    const std::size_t kind = instruction.result.type.isFloat()        ? 2
                             : instruction.has(Instruction::Unsigned) ? 1
                                                                      : 0;
    scanLanes(wave, instruction.result, instruction.operands[0],
              kSteps.at(instruction.immediate / 4).at(kind), static_cast<Scan>(instruction.immediate % 4));
}

/// The second operand is the lane, or with an immediate of 1 what to `xor` the own one with.
void shuffleByOperand(Wave& wave, const Instruction& instruction) {
    shuffle(wave, instruction.result, instruction.operands[0], [&](int lane) {
        return wave.in(instruction.operands[1]).bits[lane] ^ static_cast<Bits>(instruction.immediate * lane);
    });
}

/// The immediate is 1 for "all", and 0 for "any".
void vote(Wave& wave, const Instruction& instruction) {
    Value result;
    const Lanes ballot = ballotOf(wave, instruction.operands.back(), result);
    result.bits = (instruction.immediate != 0 ? ballot == wave.active() : ballot != 0) ? 1 : 0;
    broadcast(wave, instruction.result, result);
}

/// A result of several elements has the lanes' bits in their order.
void giveBallot(Wave& wave, const Instruction& instruction) {
    Value result;
    const Lanes ballot = ballotOf(wave, instruction.operands.back(), result);
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        const unsigned first = element * instruction.result.type.bits;
        result.bits = first < kMostLanes ? ballot >> first : 0;
        broadcast(wave, instruction.result.slice(element, 1), result);
    }
}

} // namespace

void shuffle(Wave& wave, const Operand& result, const Operand& value,
             const std::function<Bits(int)>& sourceOf) {
    wave.synchronize();
    for (const int lane : EachLane{wave.active()}) {
        const Bits source = sourceOf(lane);
        const bool isActive = source < kMostLanes && (wave.active() >> source & 1) != 0;
        for (std::uint32_t element = 0; element < result.count; ++element)
            wave.out(result, element)
                .set(lane, isActive ? wave.in(value, element)[static_cast<int>(source)]
                                    : Value{.undef = result.type.mask()});
    }
}

Lanes ballotOf(Wave& wave, const Operand& predicate, Value& doubt) {
    wave.synchronize();
    Lanes ballot = 0;
    for (const int lane : EachLane{wave.active()}) {
        const Value value = wave.in(predicate)[lane];
        ballot |= value.bits != 0 ? only(lane) : 0;
        taint(doubt, value);
    }
    return ballot;
}

void broadcast(Wave& wave, const Operand& result, Value value) {
    value.bits &= result.type.mask();
    value.undef &= result.type.mask();
    for (const int lane : EachLane{wave.active()})
        wave.out(result).set(lane, value);
}

void scanLanes(Wave& wave, const Operand& result, const Operand& value, const std::string& step, Scan scan) {
    wave.synchronize();
    const Operation operation = inexact(operationNamed(step), step == "fadd" || step == "fmul" ? 1 : 0);
    Value total{.bits = identityOf(step, result.type)};
    for (const int lane : EachLane{wave.active()}) {
        const Value earlier = total;
        total = combine(wave, operation, result.type, total, wave.in(value)[lane]);
        wave.out(result).set(lane, scan == Scan::Exclusive ? earlier : total);
    }
    if (scan == Scan::Reduce)
        broadcast(wave, result, total);
}

void addSubGroups(Table& table) {
    table["cl get_sub_group_local_id"] = each([](Element& x) {
        x.wave.noteReadOfLocalId(0);
        return x.lane;
    });
    table["cl get_sub_group_id"] = each([](Element& x) { return x.wave.index(); });
    table["cl get_max_sub_group_size"] = each([](Element& x) { return x.wave.run.waveSize; });
    table["cl get_sub_group_size"] = each([](Element& x) { return std::popcount(x.wave.present()); });
    table["cl get_num_sub_groups"] = table["cl get_enqueued_num_sub_groups"] =
        each([](Element& x) { return (x.wave.run.dispatch.itemsOfGroup() - 1) / x.wave.run.waveSize + 1; });
    table["cl sub_group_barrier"] = table.at("wave barrier");
    table["cl sub_group_broadcast"] = table["cl sub_group_non_uniform_broadcast"] =
        table["cl sub_group_shuffle"] = table["cl intel_sub_group_shuffle"] = {shuffleByOperand};
    table["cl sub_group_shuffle_xor"] = table["cl intel_sub_group_shuffle_xor"] = with({shuffleByOperand}, 1);
    table["cl sub_group_broadcast_first"] = {[](Wave& wave, const Instruction& instruction) {
        shuffle(wave, instruction.result, instruction.operands[0],
                [&](int) { return std::countr_zero(wave.active()); });
    }};
    table["cl sub_group_any"] = table["cl sub_group_non_uniform_any"] = {vote};
    table["cl sub_group_all"] = table["cl sub_group_non_uniform_all"] = with({vote}, 1);
    table["cl sub_group_ballot"] = {giveBallot};
    for (int scan = 0; const std::string kind : {"reduce_", "scan_inclusive_", "scan_exclusive_"}) {
        for (int step = 0; const char* name : {"add", "min", "max"})
            table["cl sub_group_" + kind + name] = table["cl sub_group_non_uniform_" + kind + name] =
                with({scanForOpenCl}, scan + 4 * step++);
        ++scan;
    }
}

} // namespace irscope::worker::interpreter
