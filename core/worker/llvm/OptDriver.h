// Does what igc_opt does, with the built-in passes, in this process.
#pragma once

#include "core/protocol/OptCommand.h"

namespace irscope::worker {

/// Returns the exit status. As in igc_opt, errors that passes report leave it at 0.
int runAsIgcOpt(const std::string& program, const protocol::OptCommand& command);

} // namespace irscope::worker
