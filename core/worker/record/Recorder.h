// Turns "this pass starts" and "it has ended" into steps. Both engines and both pass managers come here.
#pragma once

#include "core/worker/record/MachineWatcher.h"
#include "core/worker/record/ModuleWatcher.h"
#include "core/worker/record/Pipeline.h"
#include "core/worker/record/Unit.h"

#include <chrono>

namespace llvm {
class MachineModuleInfo;
}

namespace irscope::worker {

class Recorder {
public:
    /// Also takes over LLVM's fatal errors, which become failed steps.
    explicit Recorder(Channel& channel);

    Channel& channel() { return channel_; }
    Pipeline& pipeline() { return pipeline_; }
    const Focus& focus() const { return focus_; }

    /// Step 0, for LLVM IR and for other languages.
    void recordInput(const llvm::Module& module);
    void recordSource();

    /// The module that passes run on from now on; `forget` it before it may be destroyed.
    void watch(const llvm::Module& module);
    const llvm::Module* module() const { return module_; }
    void forget() { module_ = nullptr; }
    void watch(const llvm::MachineModuleInfo& machineCode) { machineModule_ = &machineCode; }

    /// Says that the compiler may have changed the module since the last step, wherever that step ran.
    void expectChanges() { lastScanned_.reset(); }

    /// Makes a step of what has just been done to the unit on behalf of `pass`, if anything.
    void catchUpOn(Interlude kind, PassId pass, const Unit& unit);

    /// Finishes the step that is still open, if any. What changed since the last step becomes a step too.
    void begin(PassId pass, const Unit& unit = {});

    /// Ends the worker if the step failed, or if it is the one that a replay asks for.
    void finish();

    /// After a pass manager has returned: what it changed outside its passes becomes a step.
    void finishStage() { catchUp({}); }

    std::optional<PassId> running() const {
        return step_.state != State::Closed ? std::optional(step_.pass) : std::nullopt;
    }
    void markSkipped();
    void addRemark(protocol::Remark remark);

    /// The step will count as failed once it has finished.
    void markFailed(protocol::Status status, const std::string& message);

    /// Fails the step without a look at the module, which may be half rewritten.
    [[noreturn]] void abandon(protocol::Status status, const std::string& message);

    /// Called at each of the request's pauses. After the last, the worker ends.
    void onPause(std::function<void(std::uint32_t)> handler) { onPause_ = std::move(handler); }

    /// Called before each pass, with its unit.
    void onBegin(std::function<void(const Unit&)> handler) { onBegin_ = std::move(handler); }

    /// Answers a `Compile` request that ends with no listing.
    void sendModule();

    /// The compilation is over.
    [[noreturn]] void complete();

private:
    using Clock = std::chrono::steady_clock;

    /// A step that is not kept has no number. If it fails, it is kept after all.
    enum class State : std::uint8_t { Closed, Kept, Unkept };

    struct Step {
        PassId pass = 0;
        Clock::time_point start;
        State state = State::Closed;
    };

    void beginWithSource(protocol::UnitKind frontEndMakes);
    void catchUp(const Unit& unit, std::optional<std::pair<PassId, Interlude>> cause = {});

    const protocol::Event& open(PassId pass, const Unit& unit, State state);
    void announce(PassId pass, const Unit& unit);
    void beginUnkept(PassId pass, const Unit& unit);
    void dropUnkept();
    void scan(const Unit& unit);
    bool needsScanBefore(const Unit& unit) const;
    void pauseIfWanted(std::uint32_t pause);
    void verifyChanges(const Unit& unit);
    void send();
    void clearResult();
    [[noreturn]] void showModule(const Unit& unit);

    Channel& channel_;
    Pipeline pipeline_;
    Focus focus_;
    ChangeList changes_;
    Numbering numbering_;
    ValueIds ids_;
    ModuleWatcher moduleWatcher_;
    MachineWatcher machineWatcher_;

    const llvm::Module* module_ = nullptr;
    const llvm::MachineModuleInfo* machineModule_ = nullptr;
    const llvm::Function* lastInMachineCode_ = nullptr;
    Step step_;
    Unit unit_; ///< of the step that is open
    // There may be millions of steps, so all use the same two events.
    protocol::Event start_{protocol::StepStarted()};
    protocol::Event end_{protocol::StepFinished()};
    protocol::StepFinished& result_ = std::get<protocol::StepFinished>(end_);
    std::uint32_t stepCount_ = 0;
    protocol::StepAddress address_; ///< of the step that is open, or else the last
    bool scans_; ///< false where a replay needs no steps, which also leaves none between the passes
    std::function<void(std::uint32_t)> onPause_;
    std::function<void(const Unit&)> onBegin_;
    std::optional<llvm::SmallVector<const llvm::Function*>> lastScanned_;
};

} // namespace irscope::worker
