// A job in a worker's terms.
#pragma once

#include "core/engine/Worker.h"

namespace irscope {

Result<protocol::Request> requestFor(const Job& job, protocol::Task task);
Conditions conditionsFor(const Job& job, std::stop_token stop);

/// -I and -D.
QStringList preprocessorOptions(const JobOptions& options);

/// What goes into `ocloc -options`.
QString igcOptions(const Job& job);

} // namespace irscope
