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
    struct Place;

    /// The places of one class of pass within a manager.
    struct Namesakes {
        std::vector<std::unique_ptr<Place>> places;
        std::size_t next = 0;
        std::uint64_t runOfManager = 0; ///< in which `next` counts
    };

    struct Place {
        std::optional<PassId> pass; ///< none for managers and adaptors
        bool repeatsOnePass = false;
        std::uint64_t runs = 0;
        llvm::SmallDenseMap<const char*, Namesakes, 2> children; ///< by the address of the class's name
    };

    Namesakes& namesakesOf(llvm::StringRef type);
    const Unit& unitOf(const llvm::Any& any);
    Place& nextPlace(Namesakes& namesakes, llvm::StringRef type, const llvm::Any& unit);
    Place& enter(llvm::StringRef type, const llvm::Any& unit);
    void leave();

    llvm::PassInstrumentationCallbacks& callbacks_;
    Recorder& recorder_;
    Place root_;
    std::vector<Place*> running_{&root_}; ///< the managers, the adaptors and last the pass
    Unit unit_;
};

} // namespace irscope::worker
