// Follows the new pass manager through its callbacks, and works out each step's place in the pipeline.
//
// The callbacks give only a pass's class. Its place is "the Nth pass of this class in that pass manager",
// whose own place is found likewise. Places are declared, and occurrences counted, as they first run.
#pragma once

#include "core/worker/record/Recorder.h"

#include <llvm/IR/PassInstrumentation.h>

namespace irscope::worker {

class PassCallbacks {
public:
    PassCallbacks(llvm::PassInstrumentationCallbacks& callbacks, Recorder& recorder);

private:
    struct Place {
        std::optional<PassId> pass; ///< none for managers and adaptors
        bool repeatsOnePass = false;
        std::map<std::pair<std::string_view, unsigned>, std::unique_ptr<Place>> children;
    };

    /// A manager, adaptor or pass that is running.
    struct Frame {
        Place* place;
        std::map<std::string_view, unsigned> runsSoFar;
    };

    Place& nextPlace(llvm::StringRef type, const llvm::Any& unit);
    Place& enter(llvm::StringRef type, const llvm::Any& unit);
    void leave();

    llvm::PassInstrumentationCallbacks& callbacks_;
    Recorder& recorder_;
    Place root_;
    std::vector<Frame> frames_{{.place = &root_}};
};

} // namespace irscope::worker
