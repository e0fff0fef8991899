// The job that shows a RUN line's passes as steps.
#pragma once

#include "core/job/Job.h"

#include <stop_token>

namespace irscope::lit {

/// Plans the input's RUN line if it has any and the options leave them in force, and else an ordinary job.
Result<Job> planRun(Input input, const JobOptions& options, const std::stop_token& stop = {});

} // namespace irscope::lit
