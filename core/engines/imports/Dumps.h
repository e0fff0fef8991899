// Imports what IGC dumps for IGC_ShaderDumpEnable or IGC_ShaderDumpEnableAll.
#pragma once

#include "core/engines/Worker.h"
#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

struct DumpsOptions {
    std::stop_token stop;
    std::string sourceName;
    std::string source; ///< what step 0 shows; if empty, the first module

    /// Where the compiler ran just now: how it failed, or nothing if it did not. Elsewhere that is inferred.
    std::optional<std::optional<Ending>> ending;
};

Result<Ending> importDumps(const DumpFolder& folder, const Listener& listener, const DumpsOptions& options);

} // namespace irscope::importing
