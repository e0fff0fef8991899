// The functions whose steps are kept: all, or those that `--only` names.
#pragma once

#include "core/worker/Channel.h"
#include "core/worker/record/Unit.h"

#include <llvm/ADT/StringSet.h>

namespace irscope::worker {

class Focus {
public:
    explicit Focus(Channel& channel) : channel_(channel) {}

    bool isOnEverything() const { return channel_.request().only.empty(); }

    /// Looks the names up, in the first module only. Rejects the request if one fits no function.
    void resolveIn(const llvm::Module& module);

    /// It goes by the symbol, since a pass may put a new function in the place of an old one.
    bool holds(const llvm::GlobalValue& function) const {
        return isOnEverything() || symbols_.contains(function.getName());
    }

    /// The whole module has them all.
    bool meets(const Unit& unit) const;

private:
    Channel& channel_;
    llvm::StringSet<> symbols_;
};

} // namespace irscope::worker
