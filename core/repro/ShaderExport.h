// A reproducer for a shader: its pipeline, the source of a program that has the driver compile that, and a
// script.
#pragma once

#include "core/repro/Export.h"

namespace irscope::repro {

/// Into a folder that exists.
Result<Exported> exportShaders(const Trace& trace, const ExportOptions& options, const QString& folder);

} // namespace irscope::repro
