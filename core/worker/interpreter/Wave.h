// Work-items that run in lock step. This is all that an operation sees of the machine.
#pragma once

#include "core/worker/interpreter/Run.h"

namespace irscope::worker::interpreter {

/// Where an access goes, once it has been checked.
struct Location {
    Object* object = nullptr; ///< null after a fault
    std::uint64_t at = 0;
    std::uint64_t bytes = 0; ///< fewer than were asked for, if a load may run over the object's end
};

enum class Use : std::uint8_t { Read, Write, Update };

class Wave {
public:
    Wave(Run& run, std::uint32_t firstItemInGroup) : run(run), firstItem_(firstItemInGroup) {}

    /// Makes it a wave of the run's current group, at the kernel's start.
    void start();
    /// Goes on until all lanes have ended, or until a barrier.
    void resume();

    /// The barrier at which it waits, if any.
    const Instruction* barrier() const { return barrier_; }
    void faultAtBarrier(std::uint32_t absentWorkItem);

    /// The lanes that have a work-item, and those of them that run the current instruction.
    Lanes present() const { return present_; }
    Lanes active() const { return active_; }
    /// The active lanes, in the order in which they take their turns at memory.
    std::vector<int> turns();

    std::uint32_t index() const { return firstItem_ / run.waveSize; }
    std::uint32_t workItem(int lane) const {
        return run.group * run.dispatch.itemsOfGroup() + firstItem_ + lane;
    }
    /// These two are 0 for a dimension beyond the third.
    std::uint32_t localId(int lane, Bits dimension);
    /// Tells the search for a launch that the kernel depends on the local id.
    void noteReadOfLocalId(Bits dimension) { run.outcome.localIdsRead |= 1U << dimension; }
    /// Frees the private objects that were allocated last.
    void freePrivates(std::size_t count);
    std::uint32_t groupId(Bits dimension);

    /// A scalar operand stands for every element.
    const Register& in(const Operand& operand, std::uint32_t element = 0) const {
        const Register* registers = operand.constants != nullptr ? operand.constants : registers_;
        return registers[operand.slot + (operand.count == 1 ? 0 : element)];
    }
    Register& out(const Operand& operand, std::uint32_t element = 0) {
        return registers_[operand.slot + element];
    }
    void copy(const Operand& to, const Operand& from, Lanes lanes);

    /// The bits of a value on which it is undefined to act unless they are defined. `role` is "a branch".
    std::optional<Bits> decisive(Value value, int lane, const char* role) {
        return value.isDefined() || tolerate(value, lane, role) ? std::optional(value.bits) : std::nullopt;
    }

    void fault(int lane, Fault::Kind kind, std::string message);
    void unsupported(std::string name);

    void follow(std::size_t edge, Lanes lanes);
    /// Starts a function for some of the active lanes. With others left, the instruction runs again for them.
    void call(const Function& callee, const Instruction& call, std::size_t firstArgument, Lanes lanes);
    /// Gives the caller the active lanes' result.
    void giveBack(const Operand& result);
    void waitAtBarrier();
    /// Says that the active lanes have exchanged values, which orders their accesses to memory too.
    void synchronize();

    /// Gives each lane a private object, until the current function returns.
    Bits allocate(const std::string& name, std::uint64_t bytes);
    /// Makes the lane's copy of a private object uninitialised again.
    void forgetPrivate(Bits base, int lane);
    /// Checks an access. `pointer` gives the address space.
    Location locate(int lane, const Operand& pointer, Bits address, std::uint64_t bytes, Use use);
    /// Looks for a race, if the run does. A write that changes nothing races with nothing.
    void noteAccess(int lane, const Location& location, Use use, bool changes = true) {
        if (run.options.findsRaces && location.object->kind < Object::Kind::Private)
            checkForRace(lane, location, use, changes);
    }

    /// "in+16" for a pointer, and "<1, 2>" for a vector.
    std::string describe(const Operand& operand, int lane);

    Run& run;

private:
    struct Frame {
        const Function* function = nullptr;
        std::vector<Register> registers;
        std::vector<std::pair<std::uint32_t, Lanes>> waiting; ///< by block, the last first
        const Block* block = nullptr;
        std::size_t next = 0;
        Lanes lanes = 0;
        Lanes lanesAfterCall = 0; ///< if not 0, they go on once all of them have made the current call
        const Instruction* call = nullptr;
        std::size_t privateCount = 0; ///< of the callers
    };

    void push(const Function& function, Lanes lanes, const Instruction* call);
    void pop();
    void runBlock();
    void watch(const Instruction& instruction, Lanes lanes);
    Fault faultOf(int lane, Fault::Kind kind, std::string message) const;
    bool tolerate(Value value, int lane, const char* role);

    Object* objectAt(Bits base);
    Location refuseAccess(int lane, const Object* object, Bits address, std::uint64_t bytes, Use use);
    void checkForRace(int lane, const Location& location, Use use, bool changes);
    bool isOrderedAfter(Accesses::Access earlier, int lane) const;

    std::uint32_t firstItem_;
    Lanes present_ = 0;
    Lanes alive_ = 0; ///< those present that have met no fault
    Lanes active_ = 0;
    std::vector<Frame> frames_;
    Register* registers_ = nullptr;
    const Instruction* current_ = nullptr;
    const Instruction* barrier_ = nullptr;
    std::vector<std::unique_ptr<Object>> privates_;
    std::size_t privateCount_ = 0;
    std::uint32_t lastSynchronization_ = 0;
    std::pair<Bits, Object*> lastObject_;
};

} // namespace irscope::worker::interpreter
