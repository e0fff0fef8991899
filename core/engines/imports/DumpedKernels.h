// The code that IGC dumped for each kernel: of several tries, the one that it kept.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

/// Sends the listings of these kernels, or of all, with their finalizer's steps if the dumps have those.
Result<> sendListings(const DumpFolder& folder, const std::optional<QStringList>& kernels,
                      const Listener& listener);

} // namespace irscope::importing
