// The assembly of two runs, kernel by kernel.
#pragma once

#include "core/budget/KernelReport.h"
#include "core/diff/Comparison.h"

#include <QVariant>

namespace irscope::comparison {

struct KernelPair {
    QString kernel;
    std::array<std::optional<KernelReport>, 2> statistics; ///< nothing where a run lacks the kernel
    Section section;

    struct Figure {
        const char* name; ///< in JSON
        const char* title;
        std::array<QVariant, 2> values; ///< invalid where a run has none

        /// "351 → 360", or one number if both have it.
        QString toString() const;
    };

    /// Every pair has the same ones.
    std::vector<Figure> figures() const;
};

/// Only instructions and labels count. With `renames`, each register stands for its class, and labels for one
/// another. `runsTools` is as for `reportsOf`.
Result<std::vector<KernelPair>> compareKernels(const Trace& first, const Trace& second, bool renames,
                                               bool runsTools, const std::stop_token& stop = {});

} // namespace irscope::comparison
