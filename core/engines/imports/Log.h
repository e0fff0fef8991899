// Imports what LLVM prints for -print-after-all, -print-before-all and -print-changed.
#pragma once

#include "core/engines/Events.h"

namespace irscope::importing {

/// From the classes of passes to their command-line names, as far as those are known.
using PassNamer = std::function<std::vector<std::string>(const std::vector<std::string>&)>;

Result<Ending> importLog(std::string_view log, const Listener& listener, const std::stop_token& stop,
                         const PassNamer& namesOf = {});

} // namespace irscope::importing
