// How a kernel's figures differ between two runs.
#pragma once

#include "core/assembly/Statistics.h"

namespace irscope {

/// "351 → 362 instructions", "0 → 96 B spilled", ...; empty if no figure has moved.
QStringList movedFigures(const KernelStatistics& before, const KernelStatistics& after);

} // namespace irscope
