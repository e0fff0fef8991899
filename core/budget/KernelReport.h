// Why a kernel has the registers and the occupancy that it has, and what could be tried about that.
#pragma once

#include "core/assembly/Statistics.h"

namespace irscope {

/// A run of the same input with another budget.
struct Experiment {
    QString title; ///< "a launch bound of 256"
    QString flags; ///< the same, on the command line
    JobOptions options;
};

struct KernelReport : KernelStatistics {
    bool isKernel = false;
    /// "registers", "scalar-registers", "local-memory", "work-group-size" or "none"; empty if it is not
    /// known.
    QString limiter;
    QStringList explanation; ///< sentences
    std::vector<Experiment> experiments;

    std::optional<qlonglong> figure(const char* name) const;

    /// The limiter in the words of the vendor.
    QString describeLimiter() const;

    /// A suggestion, and no promise. Empty if there is nothing to try.
    QString advice() const;
};

/// One for each function of the assembly. `runsTools` lets it ask the compiler for the device's limits, and
/// `ptxas` for its figures. `counted` is as for `statisticsOf`.
Result<std::vector<KernelReport>> reportsOf(const Trace& trace, bool runsTools,
                                            const std::stop_token& stop = {},
                                            std::optional<ListingKind> counted = {});

/// By the options that experiments change.
bool haveSameBudget(const JobOptions& one, const JobOptions& other);

/// Whether the two differ in those options, and in no others.
bool isExperimentOn(const Job& later, const Job& earlier);

} // namespace irscope
