// The state of one run of a kernel that its waves share: memory, the group whose turn it is, and the outcome.
#pragma once

#include "core/worker/interpreter/Addresses.h"
#include "core/worker/interpreter/Dispatch.h"

namespace irscope::worker::interpreter {

class Run {
public:
    Run(const Program& program, const Platform& platform, const Dispatch& dispatch,
        const RunOptions& options);

    /// Runs the groups one after the other.
    Outcome finish() &&;

    /// A global or local object, by the address of its start; null if there is none.
    Object* objectAt(Bits base);
    /// Late in IGC, local memory is one array, which is addressed from 0.
    Object& flatLocalMemory();

    void report(Fault fault);
    bool isOver() const { return isOver_; }

    bool isNoisy() const { return options.noiseSeed != 0; }
    Bits noise() { return scrambled(options.noiseSeed, noiseCount_++); }
    /// The numbers below `count`, in the order in which they take their turns.
    std::vector<std::uint32_t> turns(std::uint32_t count);

    void watch(const Function& function, std::uint32_t ordinal, std::string value);

    const Program& program;
    const Platform& platform;
    const Dispatch& dispatch;
    const RunOptions& options;
    const std::uint32_t waveSize;
    Outcome outcome;

    std::uint32_t group = 0;
    /// It advances whenever work-items synchronise. `lastBarrier` and `lastAtomic` are those of the current
    /// group.
    std::uint32_t time = 1;
    std::uint32_t lastBarrier = 0;
    std::uint32_t lastAtomic = 0;

private:
    void runGroup(std::vector<Wave>& waves);
    bool passBarrier(std::vector<Wave>& waves);

    std::map<Bits, Object> locals_;
    std::map<std::pair<const Function*, std::uint32_t>, std::size_t> watchedIndices_;
    std::uint32_t watchedCount_ = 0;
    Bits noiseCount_ = 0;
    bool isOver_ = false;
};

} // namespace irscope::worker::interpreter
