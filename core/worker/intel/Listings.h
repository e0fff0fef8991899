// Has IGC write its assembly to files, and picks from them what went into the program.
#pragma once

#include "core/worker/Channel.h"

namespace irscope::worker {

/// Must come before the build.
void askForListings(const protocol::Request& request);

/// Whether the dumps are on for the listings alone. Those of whole modules would take half of the time.
bool skipsDumpsOfModules();

void sendListings(Channel& channel);

} // namespace irscope::worker
