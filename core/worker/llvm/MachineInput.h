// Runs machine passes on a .mir file, as `llc -run-pass` does.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker {

[[noreturn]] void compileMir(Channel& channel);

} // namespace irscope::worker
