// The LLVM engine: what `opt` and then `llc` would do, in one process and watched.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker {

[[noreturn]] void serveWithLlvm(Channel& channel);

} // namespace irscope::worker
