// A job in a worker's terms.
#pragma once

#include "core/engines/Worker.h"

namespace irscope {

/// If the job has a front end, the request has yet to go through `runFrontEnd`.
Result<protocol::Request> requestFor(const Job& job, protocol::Task task);

/// They refer to the job.
ProcessOptions processOptionsFor(const Job& job, std::stop_token stop);

/// -I and -D.
QStringList preprocessorOptions(const JobOptions& options);

/// What goes into `ocloc -options`. With a search for headers, ocloc has to run in its source folder.
QString igcOptions(const Job& job, const std::optional<HeaderSearch>& search = {});

/// What tells `opt` about the device, and `llc` about its features.
QStringList deviceOptionsOfOptimizer(const Job& job);
QStringList featureOptions(const Job& job);

} // namespace irscope
