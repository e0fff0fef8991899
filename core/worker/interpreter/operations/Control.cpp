// Branches, calls and barriers.
#include "core/worker/interpreter/operations/Elementwise.h"

#include <algorithm>

namespace irscope::worker::interpreter {
namespace {

void jump(Wave& wave, const Instruction& /*instruction*/) {
    wave.follow(0, wave.active());
}

void branch(Wave& wave, const Instruction& instruction) {
    const Register& condition = wave.in(instruction.operands[0]);
    Lanes taken = 0;
    for (const int lane : EachLane{wave.active()})
        taken |= wave.decisive(condition[lane], lane, "a branch").value_or(0) << lane;
    wave.follow(0, taken);
    wave.follow(1, wave.active() & ~taken);
}

/// The first edge is the default, and the list has the values of the others.
void branchByCase(Wave& wave, const Instruction& instruction) {
    std::map<std::size_t, Lanes> lanesOfEdges;
    for (const int lane : EachLane{wave.active()}) {
        if (const std::optional<Bits> value =
                wave.decisive(wave.in(instruction.operands[0])[lane], lane, "a switch")) {
            const auto found = std::ranges::find(instruction.list, static_cast<std::int64_t>(*value));
            lanesOfEdges[found != instruction.list.end() ? 1 + (found - instruction.list.begin()) : 0] |=
                only(lane);
        }
    }
    for (const auto& [edge, lanes] : lanesOfEdges)
        wave.follow(edge, lanes);
}

void giveResult(Wave& wave, const Instruction& instruction) {
    if (!instruction.operands.empty())
        wave.giveBack(instruction.operands[0]);
}

/// The first operand is the function's address. Lanes with different ones take turns.
void callFunction(Wave& wave, const Instruction& instruction) {
    const Register& addresses = wave.in(instruction.operands[0]);
    const Bits address = addresses.bits[std::countr_zero(wave.active())];
    Lanes lanes = 0;
    for (const int lane : EachLane{wave.active()})
        lanes |= addresses.bits[lane] == address ? only(lane) : 0;
    const auto callee = wave.run.program.functions.find(address);
    if (callee != wave.run.program.functions.end())
        wave.call(*callee->second, instruction, 1, lanes);
    else
        wave.unsupported("a call through a pointer to no function that has a body");
}

void faultAllLanes(Wave& wave, const std::string& message) {
    for (const int lane : EachLane{wave.active()})
        wave.fault(lane, Fault::Kind::Unreachable, message);
}

void assume(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()})
        if (const Value holds = wave.in(instruction.operands[0])[lane]; holds.isDefined() && holds.bits == 0)
            wave.fault(lane, Fault::Kind::Unreachable, "breaks an assumption");
}

} // namespace

void addControl(Table& table) {
    table["jump"] = {jump};
    table["br"] = {branch};
    table["switch"] = {branchByCase};
    table["ret"] = {giveResult};
    table["call"] = {callFunction};
    table["free copies"] = {
        [](Wave& wave, const Instruction& instruction) { wave.freePrivates(instruction.immediate); }};
    table["unreachable"] = {
        [](Wave& wave, const Instruction&) { faultAllLanes(wave, "reaches `unreachable`"); }};
    table["llvm.trap"] = table["llvm.debugtrap"] =
        table["llvm.ubsantrap"] = {[](Wave& wave, const Instruction&) { faultAllLanes(wave, "traps"); }};
    table["__assertfail"] = {
        [](Wave& wave, const Instruction&) { faultAllLanes(wave, "fails an assertion"); }};
    table["unsupported"] = {
        [](Wave& wave, const Instruction& instruction) { wave.unsupported(instruction.name); }};
    table["llvm.assume"] = {assume};
    table["barrier"] = {[](Wave& wave, const Instruction&) { wave.waitAtBarrier(); }};
    table["wave barrier"] = {[](Wave& wave, const Instruction&) { wave.synchronize(); }};
    // Every store is seen by all at once, so a fence has nothing to do.
    for (const char* name : {"fence", "llvm.lifetime.end", "llvm.experimental.noalias.scope.decl",
                             "llvm.donothing", "llvm.sideeffect", "llvm.prefetch", "llvm.invariant.start",
                             "llvm.invariant.end", "llvm.var.annotation", "llvm.fake.use", "llvm.stacksave",
                             "llvm.stackrestore", "llvm.experimental.convergence.entry",
                             "llvm.experimental.convergence.anchor", "llvm.experimental.convergence.loop"})
        table[name] = {doNothing};
}

} // namespace irscope::worker::interpreter
