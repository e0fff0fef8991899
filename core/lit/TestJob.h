// The job that shows a RUN line's passes as steps.
#pragma once

#include "core/job/Job.h"

#include <stop_token>

namespace irscope::lit {

/// Of the RUN line that the options name, else of the first that compiles the test.
Result<Job> planTest(Input input, const JobOptions& options, const std::stop_token& stop = {});

} // namespace irscope::lit
