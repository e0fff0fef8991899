// Short labels that say how the runs in a window differ from one another.
#pragma once

#include "core/job/Job.h"

#include <span>

namespace irscope {

/// The name of the input's file, or of the folder of dumps.
QString inputNameOf(const Job& job);

/// For each job, its input's name and then only what tells it from the other jobs of that input, as in
/// "blur.cl · -O2", "blur.cl · without inline" or "blur.cl · edit 3".
QStringList labelsOf(std::span<const Job* const> jobs);

} // namespace irscope
