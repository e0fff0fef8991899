// A pass of IGC enters LLVM's registry only when IGC first makes one. So small programs are compiled first.
#pragma once

#include "core/protocol/Request.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>

namespace llvm {
class Pass;
}

namespace irscope::worker {

/// Compiles one program after another, until there are none left or `isEnough`.
void warmUp(const protocol::Request& request, llvm::function_ref<bool()> isEnough);

/// Some passes never enter the registry. While this lives, it can take one out of the hands of IGC.
class PassCatcher {
public:
    explicit PassCatcher(std::function<bool(llvm::Pass*)> takes);
    PassCatcher(const PassCatcher&) = delete;
    PassCatcher& operator=(const PassCatcher&) = delete;
    ~PassCatcher();

    /// For each pass that IGC adds to a manager. If it is caught, the manager does not get it.
    static bool isCaught(llvm::Pass* pass);

private:
    std::function<bool(llvm::Pass*)> takes_;
};

/// As bitcode.
std::string emptyVectorKernel();

/// Those of the registered passes that are IGC's, and not LLVM's.
std::vector<std::string> registeredPassesOfIgc();

} // namespace irscope::worker
