// Watches a legacy pass manager, which has no callbacks, by putting a probe on either side of each pass.
//
// A probe is of the same kind as its pass. Anything else would regroup the passes: a module probe after a
// function pass ends the run of passes that share a function, and that changes the generated code.
#pragma once

#include "core/worker/record/Recorder.h"

#include <llvm/Pass.h>

#include <deque>

namespace irscope::worker {

/// The passes of one pass manager. It must live as long as that manager runs.
class ProbedPipeline {
public:
    /// The manager's own `add`.
    using Add = llvm::function_ref<void(llvm::Pass*)>;

    enum class Skipping : std::uint8_t {
        LeaveOut, ///< a pass that the user wants skipped is not added
        ByGate,   ///< it is added, and a pass gate turns it away if it asks
    };

    /// One pass, as its two probes know it.
    struct Site {
        Recorder* recorder = nullptr;
        protocol::PassDeclared description;
        std::optional<PassId> id; ///< until it has one, its probes do nothing
        bool leftOut = false;
        bool verifiesMachineCode = false;
    };

    ProbedPipeline(Recorder& recorder, Skipping skipping) : recorder_(recorder), skipping_(skipping) {}

    /// Takes the pass over, as a pass manager does.
    void add(llvm::Pass* pass, Add addToManager);

    /// Declares the passes in the recorder's current stage, and wakes their probes. Again does nothing.
    void activate();

    bool empty() const { return sites_.empty(); }

    /// By its command-line name, else its display name.
    bool contains(llvm::StringRef pass) const;

private:
    Recorder& recorder_;
    Skipping skipping_;
    std::deque<Site> sites_;
};

} // namespace irscope::worker
