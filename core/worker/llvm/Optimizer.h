// Runs the optimiser's pipeline as `opt` does.
#pragma once

#include "core/worker/record/Recorder.h"

namespace llvm {
class PassBuilder;
}

namespace irscope::worker {

class Optimizer {
public:
    /// Builds the pipeline, and rejects the request if that names a pass that LLVM does not have.
    Optimizer(llvm::Module& module, Recorder& recorder,
              llvm::function_ref<void(llvm::PassBuilder&)> addPasses);
    ~Optimizer();

    void run();

    static std::vector<std::string> passNames();

    /// The command-line name for each of these classes of passes; empty where there is none.
    static std::vector<std::string> namesOfClasses(const std::vector<std::string>& classes);

private:
    struct State; // keeps out PassBuilder.h, which is slow to compile
    std::unique_ptr<State> state_;
};

} // namespace irscope::worker
