// The assembly of two runs, kernel by kernel.
#pragma once

#include "core/assembly/Statistics.h"
#include "core/diff/Comparison.h"

namespace irscope::comparison {

struct KernelPair {
    QString kernel;
    std::array<std::optional<KernelStatistics>, 2> statistics; ///< nothing where a run lacks the kernel
    Section section;

    struct Figure {
        const char* name;
        std::array<std::optional<qlonglong>, 2> values;

        /// "351 → 360", or one number if both have it.
        QString toString() const;
    };

    /// Instructions, registers, spills and SIMD width.
    std::vector<Figure> figures() const;
};

/// Only instructions and labels count. With `renames`, each register stands for its class, and labels for one
/// another.
Result<std::vector<KernelPair>> compareKernels(const Trace& first, const Trace& second, bool renames,
                                               const std::stop_token& stop = {});

} // namespace irscope::comparison
