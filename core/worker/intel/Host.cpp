#include "core/worker/intel/Host.h"

#include "core/worker/Diagnostics.h"
#include "core/worker/intel/WorkItems.h"

#include <llvm/Support/SaveAndRestore.h>

namespace irscope::worker {

Host::Host(Recorder& recorder) : Interceptor(recorder) {
    if (recorder.channel().request().task == protocol::Task::Analyze)
        recorder.onPause([this](std::uint32_t pause) {
            if (insideManager_)
                analyzeWorkItems(recorder_, pause, immutables_[running_]);
        });
}

void Host::add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager) {
    if (trueModule_.isWindingUp())
        return;
    // Passes that a pass runs by itself are part of its step.
    if (insideManager_) {
        addToManager(pass);
        return;
    }
    std::unique_ptr<ProbedPipeline>& passes = pending_[manager];
    std::vector<llvm::Pass*>& immutables = immutables_[manager];
    if (!passes) {
        passes = std::make_unique<ProbedPipeline>(recorder_, ProbedPipeline::Skipping::LeaveOut);
        immutables.clear();
    }
    // The manager deletes a second one of the same kind.
    if (pass->getAsImmutablePass() != nullptr &&
        std::ranges::count(immutables, pass->getPassID(), &llvm::Pass::getPassID) == 0)
        immutables.push_back(pass);
    passes->add(pass, addToManager);
}

bool Host::run(const void* manager, llvm::Module& module, bool calledByIgc, bool runsAgain,
               llvm::function_ref<bool()> runManager) {
    if (trueModule_.isWindingUp())
        return false;
    const auto found = pending_.find(manager);
    if (insideManager_ || found == pending_.end())
        return runManager();
    ProbedPipeline& passes = *found->second;
    if (!runsAgain) // the next manager may well have the same address
        retired_.push_back(std::move(pending_.extract(found).mapped()));

    const llvm::SaveAndRestore inside(insideManager_, true);
    if (!calledByIgc || passes.empty())
        return runManager();

    running_ = manager;
    if (recorder_.channel().request().explains)
        reportDiagnostics(module.getContext(), recorder_);
    return trueModule_.runAbandonable(module, [&] {
        enter(stageOf(passes), module);
        passes.activate();
        const bool changed = runManager();
        if (!runsAgain)
            recorder_.finishStage();
        return changed;
    });
}

/// IGC's pass managers do not tell their names, but each stage has passes that no other has.
Host::Stage Host::stageOf(const ProbedPipeline& passes) const {
    const auto hasAny = [&](std::initializer_list<llvm::StringRef> names) {
        return llvm::any_of(names, [&](llvm::StringRef name) { return passes.contains(name); });
    };
    if (hasAny({"EmitPass", "igc-legalization", "GenXLowering"}))
        return Stage::CodeGen;
    if (stage_ == Stage::Reading || hasAny({"igc-spir-metadata-translation", "igc-builtin-import"}))
        return Stage::Unify;
    return stage_ == Stage::Unify ? Stage::Optimize : stage_;
}

void Host::enter(Stage stage, const llvm::Module& module) {
    Pipeline& pipeline = recorder_.pipeline();
    const protocol::StageKind kind =
        stage == Stage::CodeGen ? protocol::StageKind::CodeGeneration : protocol::StageKind::Optimization;
    const bool isRetry = stage == Stage::Unify && stage_ == Stage::CodeGen;
    if (isRetry) {
        ++retries_;
        recorder_.forget();
        pipeline.enterStage(nameOf(stage), kind);
        recorder_.begin(pipeline.add({.name = "Reload for retry", .kind = protocol::StepKind::Reload}));
    }
    if (isRetry || stage_ == Stage::Reading) {
        recorder_.watch(module);
        recorder_.finish();
    }
    if (stage == Stage::CodeGen && !recorder_.channel().request().codegen) {
        recorder_.finishStage();
        recorder_.sendModule();
        recorder_.complete();
    }
    // Between its managers IGC works on the module by hand, and writes its metadata back.
    recorder_.expectChanges();
    pipeline.enterStage(nameOf(stage), kind);
    stage_ = stage;
}

std::string Host::nameOf(Stage stage) const {
    const auto pick = [stage](const char* unify, const char* optimize, const char* codeGen) -> std::string {
        return stage == Stage::Unify ? unify : stage == Stage::Optimize ? optimize : codeGen;
    };
    if (recorder_.channel().request().vectorCompiler)
        return pick("VC Adapt", "VC Optimize", "VC CodeGen");
    const std::string retry = retries_ == 0   ? ""
                              : retries_ == 1 ? " (retry)"
                                              : " (retry " + std::to_string(retries_) + ")";
    return pick("Unify", "OPT", "CG") + retry;
}

void Host::beginFinalStep(bool succeeded) {
    recorder_.forget();
    if (hasRunPasses() || succeeded)
        recorder_.begin(recorder_.pipeline().add(
            {.name = succeeded ? "Write program" : "End of stage", .unitKind = protocol::UnitKind::None}));
}

} // namespace irscope::worker
