// Runs the optimiser's pipeline as `opt` does.
#pragma once

#include "core/worker/record/Recorder.h"

namespace irscope::worker {

class Optimizer {
public:
    /// Builds the pipeline, and rejects the request if that names a pass that LLVM does not have.
    Optimizer(llvm::Module& module, Recorder& recorder);
    ~Optimizer();

    void run();

    static std::vector<std::string> passNames();

private:
    struct State; // keeps out PassBuilder.h, which is slow to compile
    std::unique_ptr<State> state_;
};

} // namespace irscope::worker
