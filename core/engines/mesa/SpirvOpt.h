// Runs passes of SPIR-V's own optimiser, one at a time, so that a failure has a name.
#pragma once

#include "core/support/Program.h"

namespace irscope::mesa {

/// From `-O`, `-Os` or a list, to the names of single passes, such as "scalar-replacement=100".
Result<QStringList> expandSpirvPasses(const QString& given, const std::string& spirv, const Limits& limits);

struct Optimized {
    Exit exit;
    std::string module; ///< as text; empty if the pass has failed
    std::string messages;
    std::string spirv;
};

Result<Optimized> optimizeSpirv(const QString& pass, const std::string& spirv, const Limits& limits);

} // namespace irscope::mesa
