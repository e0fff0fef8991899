// The places of the pipeline that are known so far, and which of them the user wants left out.
#pragma once

#include "core/worker/Channel.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace irscope::worker {

using PassId = std::uint32_t;

/// Work that belongs to a pass, but is a step only if it has changed something.
enum class Interlude : std::uint8_t {
    Requirements,  ///< the passes that the manager runs for it first
    OnDeclaration, ///< its run on a function without a body
};

class Pipeline {
public:
    explicit Pipeline(Channel& channel) : channel_(channel) {}

    /// The stage of the passes that are declared from now on.
    void enterStage(std::string stage, protocol::StageKind kind) {
        stage_ = std::move(stage);
        stageKind_ = kind;
    }

    /// Counts one more occurrence of the pass. It is separate from `declare`, because IGC's passes must be
    /// skipped as they are added, and their stage is known only when they run.
    protocol::PassDeclared place(protocol::PassDeclared pass);
    PassId declare(protocol::PassDeclared placed);
    PassId add(protocol::PassDeclared pass) { return declare(place(std::move(pass))); }

    const protocol::PassDeclared& operator[](PassId pass) const { return passes_[pass]; }

    /// The place of what happens outside passes in the current stage.
    PassId betweenPasses();

    PassId interludeOf(PassId pass, Interlude kind);
    bool isInterlude(PassId pass) const { return passes_[pass].kind == protocol::StepKind::Interlude; }

    bool skipsAny() const {
        return !channel_.request().skips.empty() || !channel_.request().omission.passes.empty();
    }
    bool wantsSkipped(const protocol::PassDeclared& pass) const;

    /// Tells of a pass that the pipeline has, although it may never run, as a loop pass without loops.
    void mention(std::string name) { mentioned_.insert(std::move(name)); }

    /// A run is a step unless it is on a function that is out of `Focus`.
    void noteRun(PassId pass, protocol::Status status);
    void noteStep(PassId pass, protocol::Status status);

    /// Rejects the request if it asked to skip a pass that is not there, or one that ran regardless.
    void checkSkips() const;

private:
    Channel& channel_;
    std::string stage_;
    protocol::StageKind stageKind_ = protocol::StageKind::Input;
    std::vector<protocol::PassDeclared> passes_;
    std::map<std::string, std::uint32_t> occurrences_;
    std::map<std::string, PassId> betweenPasses_;
    std::map<std::pair<PassId, Interlude>, PassId> interludes_;
    std::set<std::string> mentioned_;
    llvm::DenseSet<PassId> ran_;
    llvm::DenseSet<PassId> skipped_;
    std::uint32_t stepCount_ = 0;
};

} // namespace irscope::worker
