// What `ocloc` is told, and the calls of it that do what a job for an Intel GPU does.
#pragma once

#include "core/engines/ToolCall.h"
#include "core/job/Job.h"

namespace irscope {

/// What goes into `ocloc -options`. With a search for headers, ocloc has to run in its source folder.
QString igcOptions(const Job& job, const std::optional<HeaderSearch>& search = {});

std::vector<ToolCall> callsOfIntel(const Job& job, HeadersAt headers);

} // namespace irscope
