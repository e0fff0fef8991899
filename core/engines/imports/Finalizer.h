// Makes late steps of what IGC's finalizer dumps: a kernel's vISA, and then its G4 IR after each pass that
// changed it.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

/// The variable with which the finalizer dumps those.
inline constexpr const char* kFinalizerDumps = "IGC_VISAOptions=-dumpPassesSubset 1";

/// `assembly` is the dump of the try that IGC kept. Without any G4 IR of it, no steps are sent.
Result<> sendFinalizerSteps(const DumpFolder& folder, const DumpName& assembly, const std::string& kernel,
                            const Listener& listener);

} // namespace irscope::importing
