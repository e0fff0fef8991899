// Figures about each kernel: its instructions, counted here, and the rest as the compiler reports it.
#pragma once

#include "core/assembly/Listings.h"
#include "core/assembly/Spills.h"
#include "core/ir/assembly/Assembly.h"

#include <map>
#include <stop_token>

namespace irscope {

struct KernelStatistics {
    QString kernel;
    int instructions = 0;
    int spillInstructions = 0;
    std::map<QString, int> mix;           ///< by class, such as "memory"
    std::map<QString, qlonglong> figures; ///< by the names of `asm --stats --json`
    std::vector<std::pair<QString, qlonglong>>
        ofDriver;                 ///< a Vulkan driver's own statistics, by its own names
    QString note;                 ///< why ptxas gave no figures, or what they leave out
    bool hasSharedMemory = false; ///< NVIDIA's name for the local memory of a work-group

    bool spills() const;

    /// "351 instructions", "SIMD32", "128 registers", ...
    QStringList phrases() const;
    QString describeMix() const;
};

/// With `usePtxas`, PTX is also given to NVIDIA's assembler, if that is installed. `counted` is the kind of
/// listing whose instructions are counted, if not the first that the job has.
Result<std::vector<KernelStatistics>> statisticsOf(const Trace& trace, bool usePtxas,
                                                   const std::stop_token& stop = {},
                                                   std::optional<ListingKind> counted = {});

} // namespace irscope
