// The blocks of the forms of a shader that do not spell out where each branch leads.
#pragma once

#include "core/protocol/Events.h"

namespace irscope::mesa {

/// As `importing::readStructure`, for any of the drivers' dialects.
void readBlocks(protocol::Change& change);

} // namespace irscope::mesa
