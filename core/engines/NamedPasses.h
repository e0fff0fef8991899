// Passes by name, with no trace: which there are, and what IGC's own make of a module.
#pragma once

#include "core/job/Job.h"
#include "core/protocol/OptCommand.h"
#include "core/trace/Timeline.h"

#include <stop_token>

namespace irscope {

/// For the Intel engine, 0, these are IGC's own; for the others, LLVM's and the built-in ones.
Result<QStringList> listPasses(int llvm);

/// What an igc_opt command line means, with the built-in passes or with IGC's own.
JobOptions optionsForBuiltInPasses(const protocol::OptCommand& command, int llvm);
JobOptions optionsForIntelsPasses(const protocol::OptCommand& command);

/// Which pass, option, device or pointer mode the installed IGC lacks to run this command on this input, as a
/// sentence. It is empty if IGC has them all.
Result<QString> whatIgcLacks(const protocol::OptCommand& command, const Input& input,
                             const std::stop_token& stop);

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
