// Makes a reproduction smaller, while its script goes on saying that the same happens.
#pragma once

#include "core/repro/Reproduction.h"

namespace irscope::repro {

struct ReductionListener {
    std::function<void(const QString&)> onActivity;
    /// For the input as it is at first, and for each smaller one. `lines` leaves out comments and blank ones.
    std::function<Result<>(const Input& input, int lines)> onBest;
};

/// The pipeline first, then the input. It ends early, with the best so far, when it is told to stop.
/// Returns what else the user should know.
Result<QStringList> reduce(Reproduction& reproduction, Laboratory& laboratory, const Trace& trace,
                           const ReplayOptions& options, const ReductionListener& listener);

} // namespace irscope::repro
