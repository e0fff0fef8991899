// Runs passes of the installed IGC by name, as igc_opt does.
//
// IGC's passes need the context that IGC makes for a compilation, so IGC is given something to compile. Of
// the passes that it adds to a manager, only the immutable ones are kept, which hold that context. When it
// runs a manager that has them, the chosen passes run instead.
//
// IGC reads `!IGCMetadata` only from what was SPIR-V. So for LLVM IR it gets an empty SPIR-V module, and when
// it looks for that metadata, the input is moved in.
//
// The vector compiler does not survive the loss of its first passes, but its context is not bound to a
// module. So it compiles an empty kernel as far as its code generator, and the passes run on the input
// itself.
#pragma once

#include "core/worker/intel/Interceptor.h"

#include <llvm/IR/Module.h>

namespace irscope::worker {

/// The request's list of passes, with the options for them applied.
struct PassList {
    /// Warms IGC up as far as needed. Rejects the request if a name stays unknown.
    explicit PassList(Channel& channel);

    std::vector<llvm::Pass*> passes;
    bool serializes = false;               ///< always after the passes, wherever it stands in the list
    std::vector<std::string> buildOptions; ///< those that are not for the passes
};

class ChosenPasses final : public Interceptor {
public:
    /// `input` is the module as the user gave it; null for another language.
    ChosenPasses(Recorder& recorder, PassList list, llvm::Module* input);

    /// Returns only if IGC never came to the passes, or in a child that asks for their errors.
    int compile(const std::string& device);

    void add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager) override;
    bool run(const void* manager, llvm::Module& module, bool calledByIgc, bool runsAgain,
             llvm::function_ref<bool()> runManager) override;
    bool onDump(llvm::function_ref<void(llvm::raw_ostream&)> print) override;
    void onMetadataWanted(llvm::Module& module) override;
    bool hasRunPasses() const override { return module_ != nullptr; }

private:
    enum class Phase : std::uint8_t { Waiting, Running, Serializing, AskingForErrors };

    bool hasContext(const std::vector<llvm::Pass*>& immutables) const;
    void restoreTree(llvm::Module& module) const;
    void restoreInput();
    void runPasses(const std::vector<llvm::Pass*>& context);
    bool askForErrors();
    [[noreturn]] void complete();

    PassList list_;
    llvm::Module* input_;
    bool isVector_ = recorder_.channel().request().vectorCompiler;
    llvm::Module* module_ = nullptr;
    Phase phase_ = Phase::Waiting;
    bool hasMovedIn_ = false;
    llvm::MDNode* givenTree_ = nullptr; ///< the input's `!IGCMetadata`, which each of IGC's dumps rewrites
    std::map<const void*, std::vector<llvm::Pass*>> immutables_;
    bool generatesCode_ = false; ///< IGC has come to its last stage
};

} // namespace irscope::worker
