// Follows an instruction through the versions of its function, and into each dialect that inherits its id.
#pragma once

#include "core/history/History.h"
#include "core/history/Transition.h"

namespace irscope::history {

/// From where it came into being up to this version, which is the trail's last.
Result<History> walkBack(const Trace& trace, Line line, const std::stop_token& stop);

/// What comes after this version. `line` becomes the last one that has the instruction.
Result<History> walkOn(const Trace& trace, Line& line, const std::stop_token& stop);

} // namespace irscope::history
