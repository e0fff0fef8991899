#include "core/worker/llvm/ClangPipeline.h"

#include "core/worker/Compat.h"

#include <llvm/ADT/StringSwitch.h>

namespace irscope::worker {

llvm::PipelineTuningOptions tuningOf(const std::optional<protocol::ClangPipeline>& pipeline) {
    llvm::PipelineTuningOptions tuning;
    if (!pipeline)
        return tuning;
    tuning.LoopUnrolling = tuning.LoopInterleaving = pipeline->unrolls;
    tuning.LoopVectorization = pipeline->vectorizesLoops;
    tuning.SLPVectorization = pipeline->vectorizesSlp;
    tuning.MergeFunctions = pipeline->mergesFunctions;
    tuning.CallGraphProfile = pipeline->profilesCallGraph;
    compat::setLoopInterchange(tuning, pipeline->interchanges);
    return tuning;
}

llvm::ModulePassManager buildPipeline(llvm::PassBuilder& builder, const protocol::ClangPipeline& pipeline) {
    using Level = llvm::OptimizationLevel;
    using Link = protocol::ClangPipeline::Link;
    const Level level = llvm::StringSwitch<Level>(pipeline.level)
                            .Case("O0", Level::O0)
                            .Case("O1", Level::O1)
                            .Case("O3", Level::O3)
                            .Case("Os", Level::Os)
                            .Case("Oz", Level::Oz)
                            .Default(Level::O2);
    if (level == Level::O0)
        return builder.buildO0DefaultPipeline(level);
    return pipeline.link == Link::Thin   ? builder.buildThinLTOPreLinkDefaultPipeline(level)
           : pipeline.link == Link::Full ? builder.buildLTOPreLinkDefaultPipeline(level)
                                         : builder.buildPerModuleDefaultPipeline(level);
}

} // namespace irscope::worker
