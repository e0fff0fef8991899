// Each vendor's part of a `KernelReport`.
#pragma once

#include "core/budget/KernelReport.h"

namespace irscope::budget {

/// A kernel's report, with its text in the target's first kind of listing.
struct Subject {
    KernelReport& report;
    QString listing;
};

/// It asks the compiler, by compiling kernels that use one resource each.
Result<> explainForAmd(const Trace& trace, std::span<const Subject> kernels, const std::stop_token& stop);
void explainForNvidia(const Job& job, const Subject& kernel);
Result<> explainForIntel(const Trace& trace, const Subject& kernel);

Experiment withLaunchBound(const Job& job, int bound);

} // namespace irscope::budget
