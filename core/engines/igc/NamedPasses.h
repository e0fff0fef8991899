// Runs IGC's own passes by name, with no trace, as igc_opt does.
#pragma once

#include "core/job/Job.h"
#include "core/protocol/OptCommand.h"
#include "core/trace/Timeline.h"

#include <stop_token>

namespace irscope {

/// What an igc_opt command line means.
JobOptions optionsForIntelsPasses(const protocol::OptCommand& command);

struct PassesRun {
    std::string module;
    std::string messages;        ///< by the passes, as they ran
    std::string collectedErrors; ///< the errors that IGC collected
    Status status = Status::Ok;
    std::optional<QString> failure;
};

/// For a job that names IGC's passes. Without `asText`, the module is bitcode.
Result<PassesRun> runPasses(const Job& job, bool asText, const std::stop_token& stop = {});

} // namespace irscope
