// Where a run's events come from: a worker, the dumps of an ocloc, or an import.
#pragma once

#include "core/engines/Worker.h"
#include "core/replay/Recording.h"

namespace irscope {

/// Blocks until there are no more.
Result<Ending> produceEvents(const Job& job, const RecordingOptions& options, const Listener& listener);

/// The events of a job that got no further than `gatherHeaders`.
Result<Ending> showFailedPreprocessor(const Job& job, const Ending& failure, const Listener& listener);

/// The same job through the dumps of an ocloc: that of its options, else the one on the PATH.
Result<Job> throughOcloc(Job job);

} // namespace irscope
