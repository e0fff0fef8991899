// Passes by name, with no trace: which there are, and what IGC's own make of a module.
#pragma once

#include "core/input/Job.h"
#include "core/protocol/OptCommand.h"
#include "core/trace/Timeline.h"

namespace irscope {

/// For the Intel engine, 0, these are IGC's own; for the others, LLVM's and the built-in ones.
Result<QStringList> listPasses(int llvm);

/// What an igc_opt command line means, with the built-in passes or with IGC's own.
JobOptions optionsForBuiltInPasses(const protocol::OptCommand& command, int llvm);
JobOptions optionsForIntelsPasses(const protocol::OptCommand& command);

struct PassesRun {
    std::string module;
    std::string said;           ///< by the passes, as they ran
    std::string saidAfterwards; ///< the errors that IGC collected
    Status status = Status::Ok;
    std::optional<QString> failure;
};

/// For a job that names IGC's passes. Without `asText`, the module is bitcode.
Result<PassesRun> runPasses(const Job& job, bool asText);

} // namespace irscope
