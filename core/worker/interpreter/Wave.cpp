// A wave's control flow. Its memory is in `WaveMemory.cpp`.
#include "core/worker/interpreter/Wave.h"

#include "core/worker/interpreter/Arguments.h"

#include <algorithm>
#include <utility>

namespace irscope::worker::interpreter {
namespace {

constexpr std::size_t kDeepestCall = 200;
constexpr std::uint32_t kMostElementsShown = 16;

/// Registers are large, and a kernel is run thousands of times, so those of finished calls are used again.
std::vector<std::vector<Register>>& spareRegisters() {
    static std::vector<std::vector<Register>> spare;
    return spare;
}

} // namespace

void Wave::start() {
    while (!frames_.empty())
        pop();
    present_ = lowBits(std::min(run.waveSize, run.dispatch.itemsOfGroup() - firstItem_));
    if (!run.dispatch.leftOut.empty())
        for (const int lane : EachLane{present_})
            present_ &= run.dispatch.leftOut[workItem(lane)] ? ~only(lane) : ~Lanes{0};
    alive_ = active_ = present_;
    current_ = barrier_ = nullptr;
    lastObject_ = {};
    lastSynchronization_ = 0;
    if (present_ != 0 && !run.isOver()) {
        push(*run.program.kernel, present_, nullptr);
        bindArguments(*this);
    }
}

void Wave::push(const Function& function, Lanes lanes, const Instruction* call) {
    Frame& frame = frames_.emplace_back(
        Frame{.function = &function, .waiting = {{0, lanes}}, .call = call, .privateCount = privateCount_});
    if (!spareRegisters().empty()) {
        frame.registers = std::move(spareRegisters().back());
        spareRegisters().pop_back();
    }
    if (frame.registers.size() < function.registerCount)
        frame.registers.resize(function.registerCount);
    registers_ = frame.registers.data();
}

void Wave::freePrivates(std::size_t count) {
    privateCount_ -= count;
    lastObject_ = {};
}

void Wave::pop() {
    freePrivates(privateCount_ - frames_.back().privateCount);
    spareRegisters().push_back(std::move(frames_.back().registers));
    frames_.pop_back();
    registers_ = frames_.empty() ? nullptr : frames_.back().registers.data();
}

void Wave::resume() {
    barrier_ = nullptr;
    while (!frames_.empty() && barrier_ == nullptr && !run.isOver()) {
        Frame& frame = frames_.back();
        if (frame.block != nullptr) {
            runBlock();
        } else if (!frame.waiting.empty()) {
            frame.block = &frame.function->blocks[frame.waiting.back().first];
            frame.lanes = frame.waiting.back().second;
            frame.next = 0;
            frame.waiting.pop_back();
        } else {
            const Instruction* call = frame.call;
            pop();
            if (call != nullptr && frames_.back().lanesAfterCall == 0)
                watch(*call, frames_.back().lanes & alive_);
        }
    }
}

/// Up to its end, a call or a barrier.
void Wave::runBlock() {
    const std::size_t depth = frames_.size();
    const std::vector<Instruction>& instructions = frames_.back().block->instructions;
    active_ = frames_.back().lanes & alive_;
    while (active_ != 0 && frames_.back().next < instructions.size()) {
        current_ = &instructions[frames_.back().next++];
        if (++run.outcome.instructions > run.options.instructionLimit) {
            fault(std::countr_zero(active_), Fault::Kind::Endless,
                  "has not ended after " + std::to_string(run.options.instructionLimit) + " instructions");
            return;
        }
        current_->run(*this, *current_);
        if (frames_.size() != depth || barrier_ != nullptr)
            return;
        watch(*current_, active_);
    }
    frames_.back().block = nullptr;
}

void Wave::watch(const Instruction& instruction, Lanes lanes) {
    if (!run.options.watchedWorkItem || instruction.shown.count == 0)
        return;
    const std::uint32_t lane = *run.options.watchedWorkItem - workItem(0);
    if (lane < run.waveSize && (lanes & only(static_cast<int>(lane))) != 0)
        run.watch(*frames_.back().function, instruction.ordinal,
                  describe(instruction.shown, static_cast<int>(lane)));
}

std::string Wave::describe(const Operand& operand, int lane) {
    std::string text;
    for (std::uint32_t element = 0; element < std::min(operand.count, kMostElementsShown); ++element) {
        const Value value = in(operand, element)[lane];
        const bool isPointer = operand.type.kind == Scalar::Kind::Pointer && value.isDefined();
        const Object* object = isPointer ? objectAt(baseOf(value.bits)) : nullptr;
        const auto offset = static_cast<std::int64_t>(value.bits - baseOf(value.bits));
        text += (element == 0 ? "" : ", ") + (object != nullptr
                                                  ? (object->name.empty() ? "private" : object->name) +
                                                        (offset < 0 ? "" : "+") + std::to_string(offset)
                                                  : toText(value, operand.type));
    }
    return operand.count == 1 ? text : '<' + text + (operand.count > kMostElementsShown ? ", …>" : ">");
}

std::vector<int> Wave::turns() {
    std::vector<int> lanes;
    for (const std::uint32_t lane : run.turns(run.waveSize))
        if ((active_ >> lane & 1) != 0)
            lanes.push_back(static_cast<int>(lane));
    return lanes;
}

std::uint32_t Wave::localId(int lane, Bits dimension) {
    if (dimension >= run.options.dimensions)
        return 0;
    noteReadOfLocalId(dimension);
    return coordinatesOf(firstItem_ + lane, run.dispatch.groupSize).at(dimension);
}

std::uint32_t Wave::groupId(Bits dimension) {
    if (dimension >= run.options.dimensions)
        return 0;
    run.outcome.groupIdsRead |= 1U << dimension;
    return coordinatesOf(run.group, run.dispatch.groups).at(dimension);
}

void Wave::copy(const Operand& to, const Operand& from, Lanes lanes) {
    for (std::uint32_t element = 0; element < to.count; ++element)
        out(to, element).copy(in(from, element), lanes);
}

Fault Wave::faultOf(int lane, Fault::Kind kind, std::string message) const {
    std::vector<protocol::InstructionPlace> callers;
    for (std::size_t depth = frames_.size(); depth-- > 1;)
        callers.push_back(
            {.function = frames_[depth - 1].function->name, .ordinal = frames_[depth].call->ordinal});
    return {.kind = kind,
            .message = std::move(message),
            .place = {.function = frames_.back().function->name,
                      .ordinal = current_ != nullptr ? current_->ordinal : 0},
            .callers = std::move(callers),
            .workItem = workItem(lane)};
}

void Wave::fault(int lane, Fault::Kind kind, std::string message) {
    if ((alive_ & only(lane)) == 0)
        return;
    run.report(faultOf(lane, kind, std::move(message)));
    alive_ = run.isOver() ? 0 : alive_ & ~only(lane);
    active_ &= alive_;
}

void Wave::unsupported(std::string name) {
    if (active_ != 0)
        fault(std::countr_zero(active_), Fault::Kind::Unsupported, std::move(name));
}

bool Wave::tolerate(Value value, int lane, const char* role) {
    const bool isTolerated = value.isPoison ? run.options.toleratesPoison : run.options.toleratesUndef;
    if (isTolerated && run.outcome.tolerated)
        return true;
    const Fault::Kind kind = value.isPoison ? Fault::Kind::Poison : Fault::Kind::Uninitialized;
    std::string message =
        std::string(value.isPoison ? "uses poison" : "uses an uninitialised value") + " for " + role;
    if (isTolerated)
        run.outcome.tolerated = faultOf(lane, kind, std::move(message));
    else
        fault(lane, kind, std::move(message));
    return isTolerated;
}

void Wave::follow(std::size_t edge, Lanes lanes) {
    if (lanes == 0)
        return;
    Frame& frame = frames_.back();
    const Edge& taken = frame.block->edges[edge];
    for (const auto& [to, from] : taken.copies)
        copy(to, from, lanes);
    const auto place = std::ranges::lower_bound(frame.waiting, taken.target, std::ranges::greater(),
                                                &std::pair<std::uint32_t, Lanes>::first);
    if (place != frame.waiting.end() && place->first == taken.target)
        place->second |= lanes;
    else
        frame.waiting.emplace(place, taken.target, lanes);
}

void Wave::call(const Function& callee, const Instruction& call, std::size_t firstArgument, Lanes lanes) {
    if (frames_.size() == kDeepestCall) {
        fault(std::countr_zero(lanes), Fault::Kind::Limit,
              "is more than " + std::to_string(kDeepestCall) + " calls deep");
        return;
    }
    const auto sizeOfParameter = [](const Parameter& parameter) { return parameter.registers.count; };
    if (!std::ranges::equal(callee.parameters.begin(), callee.parameters.end(),
                            call.operands.begin() + static_cast<std::ptrdiff_t>(firstArgument),
                            call.operands.end(), {}, sizeOfParameter, &Operand::count)) {
        unsupported("a call of " + callee.name + " with other types than it has");
        return;
    }

    Frame& caller = frames_.back();
    if (lanes != active_) {
        caller.lanesAfterCall |= caller.lanes;
        caller.lanes = active_ & ~lanes;
        --caller.next;
    } else if (caller.lanesAfterCall != 0) {
        caller.lanes = std::exchange(caller.lanesAfterCall, 0);
    }
    const Register* callers = registers_;
    push(callee, lanes, &call);
    for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
        const Operand& argument = call.operands[firstArgument + index];
        for (std::uint32_t element = 0; element < argument.count; ++element)
            out(callee.parameters[index].registers, element)
                .copy((argument.constants != nullptr ? argument.constants : callers)[argument.slot + element],
                      lanes);
    }
}

void Wave::giveBack(const Operand& result) {
    if (const Instruction* call = frames_.back().call)
        for (std::uint32_t element = 0; element < std::min(result.count, call->result.count); ++element)
            frames_[frames_.size() - 2].registers[call->result.slot + element].copy(in(result, element),
                                                                                    active_);
}

void Wave::waitAtBarrier() {
    run.outcome.communicates = true;
    barrier_ = current_;
    if (active_ != alive_)
        faultAtBarrier(workItem(std::countr_zero(alive_ & ~active_)));
}

void Wave::faultAtBarrier(std::uint32_t absentWorkItem) {
    fault(std::countr_zero(active_), Fault::Kind::DivergentBarrier,
          "waits at a barrier that work-item " + nameOfWorkItem(absentWorkItem, run.dispatch) +
              " does not reach");
}

void Wave::synchronize() {
    run.outcome.communicates = true;
    lastSynchronization_ = ++run.time;
}

} // namespace irscope::worker::interpreter
