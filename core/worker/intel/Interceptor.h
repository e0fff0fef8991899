// Receives the calls that IGC makes to LLVM's pass managers. Interposition.cpp reports to the one that
// exists.
#pragma once

#include "core/worker/intel/TrueModule.h"
#include "core/worker/probes/ProbedPipeline.h"

namespace irscope::worker {

class Interceptor {
public:
    /// Opens the step in which IGC reads its input.
    explicit Interceptor(Recorder& recorder);
    virtual ~Interceptor();
    Interceptor(const Interceptor&) = delete;
    Interceptor& operator=(const Interceptor&) = delete;

    static Interceptor* current();

    virtual void add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager) = 0;

    /// `runsAgain` is for function pass managers, which are run once for each function.
    virtual bool run(const void* manager, llvm::Module& module, bool calledByIgc, bool runsAgain,
                     llvm::function_ref<bool()> runManager) = 0;

    /// IGC is about to print a module, with its metadata just written back. True if it need not.
    virtual bool onDump(llvm::function_ref<void(llvm::raw_ostream&)> print);

    /// IGC is about to look `!IGCMetadata` up.
    virtual void onMetadataWanted(llvm::Module& /*module*/) {}

    virtual bool hasRunPasses() const = 0;

    TrueModule& trueModule() { return trueModule_; }

protected:
    Recorder& recorder_;
    TrueModule trueModule_{recorder_};
};

} // namespace irscope::worker
