// The Intel engine: the installed Intel Graphics Compiler, run through `ocloc`'s library and watched.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker {

[[noreturn]] void serveWithIgc(Channel& channel);

} // namespace irscope::worker
