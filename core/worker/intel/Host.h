// Watches the pass managers that IGC builds and runs, and tells its stages apart.
#pragma once

#include "core/worker/intel/TrueModule.h"
#include "core/worker/probes/ProbedPipeline.h"

namespace irscope::worker {

/// While one exists, the overrides in Interposition.cpp report to it.
class Host {
public:
    /// Opens the step in which IGC reads its input.
    explicit Host(Recorder& recorder);
    ~Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    static Host* current();

    void add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager);

    /// `runsAgain` is for function pass managers, which are run once for each function.
    bool run(const void* manager, const llvm::Module& module, bool calledByIgc, bool runsAgain,
             llvm::function_ref<bool()> runManager);

    TrueModule& trueModule() { return trueModule_; }

    bool hasRunPasses() const { return stage_ != Stage::Reading; }

    /// After IGC has returned: opens the step that gets its last words, unless it never left the reader.
    void beginFinalStep(bool succeeded);

private:
    enum class Stage : std::uint8_t { Reading, Unify, Optimize, CodeGen };

    Stage stageOf(const ProbedPipeline& passes) const;
    void enter(Stage stage, const llvm::Module& module);
    std::string nameOf(Stage stage) const;

    Recorder& recorder_;
    TrueModule trueModule_{recorder_};
    std::map<const void*, std::unique_ptr<ProbedPipeline>> pending_;
    std::vector<std::unique_ptr<ProbedPipeline>> retired_; ///< their probes may outlive the run
    Stage stage_ = Stage::Reading;
    int retries_ = 0;
    bool insideManager_ = false;
};

} // namespace irscope::worker
