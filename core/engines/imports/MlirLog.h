// Imports what MLIR prints for -mlir-print-ir-before-all, -after-all and -after-change.
#pragma once

#include "core/engines/Events.h"

namespace irscope::importing {

/// A module with no banner is one step.
Result<Ending> importMlirLog(std::string_view log, const Listener& listener, const std::stop_token& stop);

} // namespace irscope::importing
