// Decides engine, LLVM version and target: from the options where they are given, else from the input.
#pragma once

#include "core/job/Job.h"

#include <stop_token>

namespace irscope {

/// May start a worker, to look into bitcode.
Result<Job> planJob(Input input, JobOptions options, const std::stop_token& stop = {});

/// The input that a trace has stored, if a compiler can be run on it.
Result<Input> inputToRerun(const Job& job);

/// The options of a recorded job, with those of `anew` in their place where they are set. Macros and
/// variables are replaced one by one. What cannot go to another vendor's compiler is left out, with a
/// sentence in `notes`.
JobOptions optionsToRerun(const Job& job, const JobOptions& anew, QStringList& notes);

} // namespace irscope
