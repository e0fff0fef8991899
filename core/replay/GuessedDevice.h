// Finds a device that works, where irscope has guessed one that does not.
#pragma once

#include "core/job/Job.h"

#include <stop_token>

namespace irscope {

/// For a job that failed after `seconds` on a guessed device. It compiles the input for others, and returns
/// sentences that say what it found.
QString adviseOnGuessedDevice(const Job& job, double seconds, const std::stop_token& stop);

} // namespace irscope
