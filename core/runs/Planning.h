// Where each run starts: from an input and options, or from a run that has been recorded, to a job.
#pragma once

#include "core/engines/Engine.h"

#include <stop_token>

namespace irscope {

/// Plans the input's RUN line if it has any and the options leave them in force, and else an ordinary job.
Result<Job> planRun(Input input, const JobOptions& options, const std::stop_token& stop = {},
                    const ActivityReporter& report = {});

/// The input that a trace has stored, if a compiler can be run on it.
Result<Input> inputToRerun(const Job& job);

/// The options of a recorded job, with those of `anew` in their place where they are set. Macros and
/// variables are replaced one by one. What cannot go to another vendor's compiler is left out, with a
/// sentence in `notes`.
JobOptions optionsToRerun(const Job& job, const JobOptions& anew, QStringList& notes);

} // namespace irscope
