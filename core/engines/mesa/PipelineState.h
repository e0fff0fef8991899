// All that a pipeline has beside its shaders. irscope works it out from them, and assumes the rest.
#pragma once

#include "core/engines/mesa/StandIns.h"
#include "core/support/Result.h"

namespace irscope::mesa {

struct PipelineState {
    QStringList description; ///< lines for `core/worker/mesa/CompilePipeline.cpp`
    QStringList assumptions; ///< phrases for the user
};

/// `constants` are the user's, each of which some shader has to have.
Result<PipelineState> stateFor(const Interfaces& stages, const QStringList& constants);

/// The stages' interfaces and the assumptions, as a tree of LLVM's metadata whose root is `!0`.
std::string interfaceAsMetadata(const Interfaces& stages, const QStringList& assumptions);

} // namespace irscope::mesa
