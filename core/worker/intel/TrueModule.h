// Gets the module at a step with its true `!IGCMetadata`.
//
// IGC keeps that metadata in C++ objects, and writes it back only when it dumps the module between stages. So
// at the step the worker forks. The child jumps out of the pass manager, lets IGC run no further pass, and
// waits for the next dump, which is then of the untouched module. The parent goes on to the next step that is
// wanted.
#pragma once

#include "core/worker/record/Recorder.h"

#include <csetjmp>

namespace irscope::worker {

inline constexpr const char* kMetadataTree = "IGCMetadata";

class TrueModule {
public:
    explicit TrueModule(Recorder& recorder);

    static bool isWantedBy(const protocol::Request& request) {
        return request.task == protocol::Task::ShowTrueModules ||
               request.task == protocol::Task::ShowTrueMetadata;
    }
    bool isWanted() const { return isWantedBy(channel_.request()); }

    /// Whether this is the child.
    bool isWindingUp() const { return pause_.has_value(); }

    /// In the child, it returns early.
    bool runAbandonable(const llvm::Module& module, llvm::function_ref<bool()> runPasses);

    /// Until a later pass purges them, IGC's records name functions that are deleted, and writing those would
    /// crash. In the child this gives a null pointer in their place.
    llvm::Value* orNullIfDeleted(llvm::Value* value) const;

    /// IGC dumps the module. The child reports it and ends; the parent has no use for it.
    void onDump(llvm::function_ref<void(llvm::raw_ostream&)> print);

private:
    void pause(std::uint32_t pause);
    std::string printMetadata() const;

    Channel& channel_;
    const Focus& focus_;
    const llvm::Module* module_ = nullptr;
    /// All that there have been; in the child, those that are gone.
    llvm::DenseSet<const llvm::Value*> globals_;
    std::jmp_buf* exit_ = nullptr;
    std::optional<std::uint32_t> pause_;
};

} // namespace irscope::worker
