// Carries out a kernel's experiments, so that advice can be a measured result.
#pragma once

#include "core/budget/KernelReport.h"
#include "core/replay/Consent.h"

namespace irscope {

/// "With a launch bound of 256: 706 → 0 spill instructions, …"
QString describeOutcome(const QString& experiment, const KernelReport& before, const KernelReport& after);

/// An experiment that several kernels suggest is compiled once.
class ExperimentRunner {
public:
    ExperimentRunner(Trace trace, ReplayOptions options)
        : trace_(std::move(trace)), options_(std::move(options)) {}

    /// A line for each of the kernel's experiments.
    Result<QString> measureFor(const KernelReport& kernel);

private:
    Result<std::vector<KernelReport>> run(const Experiment& experiment) const;

    Trace trace_;
    ReplayOptions options_;
    std::map<QString, Result<std::vector<KernelReport>>> outcomes_; ///< by flags
};

} // namespace irscope
