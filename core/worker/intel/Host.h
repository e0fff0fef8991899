// Watches the pass managers that IGC builds and runs, and tells its stages apart.
#pragma once

#include "core/worker/intel/Interceptor.h"

namespace irscope::worker {

class Host final : public Interceptor {
public:
    explicit Host(Recorder& recorder);

    void add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager) override;
    bool run(const void* manager, llvm::Module& module, bool calledByIgc, bool runsAgain,
             llvm::function_ref<bool()> runManager) override;
    bool hasRunPasses() const override { return stage_ != Stage::Reading; }

    /// After IGC has returned: opens the step that gets its last words, unless it never left the reader.
    void beginFinalStep(bool succeeded);

private:
    enum class Stage : std::uint8_t { Reading, Unify, Optimize, CodeGen };

    Stage stageOf(const ProbedPipeline& passes) const;
    void enter(Stage stage, const llvm::Module& module);
    std::string nameOf(Stage stage) const;

    std::map<const void*, std::unique_ptr<ProbedPipeline>> pending_;
    std::vector<std::unique_ptr<ProbedPipeline>> retired_;       ///< their probes may outlive the run
    std::map<const void*, std::vector<llvm::Pass*>> immutables_; ///< of each manager
    const void* running_ = nullptr;
    Stage stage_ = Stage::Reading;
    int retries_ = 0;
    bool insideManager_ = false;
};

} // namespace irscope::worker
