// Reads from a part's text what a worker knows from the compiler: blocks, calls, and which instruction is
// which.
#pragma once

#include "core/protocol/Events.h"

namespace irscope::importing {

/// Fills in all but the ids.
void readStructure(protocol::Change& change);

/// The same for a function whose blocks are known already, and that calls nothing.
void setBlocks(protocol::Change& change, std::vector<protocol::Block> blocks);

/// A line that the diff pairs with one of the earlier version gets its id, and any other a new one.
void inferIds(protocol::Change& change, std::string_view earlier,
              const std::vector<std::uint32_t>& earlierIds, std::uint32_t& lastId);

} // namespace irscope::importing
