// Plans the job of a source that clang's driver compiles: by the user's command, or else by one made up.
#pragma once

#include "core/engines/Events.h"

namespace irscope {

/// Spells out the command in the options. For one of nvcc, the error offers the same through clang, and the
/// program `clang` takes that offer.
Result<> prepareCommand(JobOptions& options);

/// Chooses among the command's devices, and fills in the target and all that the driver says. Options such as
/// -O, -D and --target are added to the command. `triesToolkit` is only for a command that is made up.
Result<> planBuild(Job& job, const Limits& limits, bool triesToolkit = true);

/// The command that a planned job stands for, with those options.
CompileCommand commandOf(const Job& job);

/// What to install, if the job's command is made up and lacks the headers of ROCm or CUDA; else empty.
QString remedyForMissingToolkit(const Job& job);

/// The same job, with the lines of its source in its debug info.
Job withLineTables(Job job);

} // namespace irscope
