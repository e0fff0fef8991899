// How a trace stores a layout from format 3 on: each number relative to its neighbour. A new line then alters
// one number, and not all that follow.
#pragma once

#include "core/protocol/Facts.h"

namespace irscope {

protocol::Layout toRelative(protocol::Layout layout);
protocol::Layout fromRelative(protocol::Layout layout);

} // namespace irscope
