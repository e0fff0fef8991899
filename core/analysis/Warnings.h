// The steps during which the compiler printed a warning or an error.
#pragma once

#include "core/trace/Trace.h"

#include <set>
#include <stop_token>

namespace irscope {

/// The lines of a step's output that are warnings or errors.
QStringList warningsIn(const protocol::StepLog& log);

struct WarnedSteps {
    std::set<int> steps;
    int searched = 0; ///< the number of steps that have been looked at

    /// Reads the logs of the steps that have come since, which takes a while in a large run.
    void catchUp(const Trace& trace, const std::stop_token& stop = {});
};

} // namespace irscope
