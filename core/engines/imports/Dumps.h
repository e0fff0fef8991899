// Imports what IGC dumps for IGC_ShaderDumpEnable or IGC_ShaderDumpEnableAll.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

struct DumpsOptions {
    std::stop_token stop;
    std::vector<PassReference> skips; ///< the passes that IGC has left out

    /// Where the compiler ran just now: how it failed, or nothing if it did not. Elsewhere that is inferred.
    std::optional<std::optional<Ending>> ending;
};

/// Step 0 shows the input, unless that is LLVM IR: then it shows the first module.
Result<Ending> importDumps(const DumpFolder& folder, const Input& input, const Listener& listener,
                           const DumpsOptions& options);

} // namespace irscope::importing
