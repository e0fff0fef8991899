// The pass manager of LLVM's code generator, with probes. While it lives, its gate turns skipped passes away.
#pragma once

#include "core/worker/Compat.h"
#include "core/worker/probes/ProbedPipeline.h"

namespace irscope::worker {

class ProbedPassManager final : public llvm::legacy::PassManager {
public:
    ProbedPassManager(Recorder& recorder, llvm::LLVMContext& context)
        : recorder_(recorder), context_(context), usualGate_(context.getOptPassGate()),
          probed_(recorder, ProbedPipeline::Skipping::ByGate) {
        const protocol::Request& request = recorder.channel().request();
        if (!request.skips.empty() || !request.omission.passes.empty())
            context.setOptPassGate(gate_);
    }
    ProbedPassManager(const ProbedPassManager&) = delete;
    ProbedPassManager& operator=(const ProbedPassManager&) = delete;
    ~ProbedPassManager() override { context_.setOptPassGate(usualGate_); }

    void add(llvm::Pass* pass) override {
        probed_.add(pass, [this](llvm::Pass* each) { PassManager::add(each); });
    }
    void addUnwatched(llvm::Pass* pass) { PassManager::add(pass); }
    void activate() { probed_.activate(); }

private:
    /// These ask like any other, but take a no to mean that they should not optimise.
    static bool runsAnyway(const protocol::PassDeclared& pass) {
        return llvm::StringRef(pass.name).contains("DAG->DAG") ||
               llvm::is_contained(std::array{"twoaddressinstruction", "irtranslator", "legalizer",
                                             "regbankselect", "instruction-select"},
                                  pass.argument);
    }

    bool mayRun() {
        const std::optional<PassId> pass = recorder_.running();
        const Pipeline& pipeline = recorder_.pipeline();
        const bool skip = pass && pipeline.wantsSkipped(pipeline[*pass]) && !runsAnyway(pipeline[*pass]);
        if (skip)
            recorder_.markSkipped();
        return !skip;
    }

    Recorder& recorder_;
    llvm::LLVMContext& context_;
    llvm::OptPassGate& usualGate_;
    compat::PassGate gate_{[this] { return mayRun(); }};
    ProbedPipeline probed_;
};

} // namespace irscope::worker
