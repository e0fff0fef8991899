// Reads what a driver dumps while it compiles, and what it reports afterwards.
#pragma once

#include "core/job/ShaderStages.h"

#include <vector>

namespace irscope::mesa {

/// A shader at one point of its compilation.
struct Snapshot {
    const ShaderStage* stage = nullptr;
    std::string pass;    ///< what made it
    std::string dialect; ///< "nir", "aco", "brw" or "llvm"
    int width = 0;       ///< ANV compiles some stages for several SIMD widths
    std::string text;
};

/// In order, and without those of the driver's own shaders.
std::vector<Snapshot> snapshotsIn(std::string_view dumps);

/// The lines of the dumps in which the driver complains.
std::string complaintsIn(std::string_view dumps);

struct Executable {
    const ShaderStage* stage = nullptr; ///< the last, where the driver has merged several
    int width = 0;
    std::string statistics; ///< lines of "statistic VALUE NAME"
    std::string assembly;
};

std::vector<Executable> executablesIn(std::string_view report);

} // namespace irscope::mesa
