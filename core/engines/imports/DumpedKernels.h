// The code that IGC dumped for each kernel: of several tries, the one that it kept.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

/// The line of a kernel's `Figures` that says that its code is from before the retry.
inline constexpr const char* kRetryWasDiscarded = "retryWasDiscarded 1";

/// Those for which IGC tried again, and then kept the first try.
QStringList kernelsOfDiscardedRetry(const DumpFolder& folder);

/// Sends the listings of these kernels, or of all, with their finalizer's steps if the dumps have those.
Result<> sendListings(const DumpFolder& folder, const std::optional<QStringList>& kernels,
                      const Listener& listener);

} // namespace irscope::importing
