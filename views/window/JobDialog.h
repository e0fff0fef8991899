// The job options that have no room in the tool bar.
#pragma once

#include "core/job/Job.h"

class QWidget;

namespace irscope {

/// Nothing if the user cancels.
std::optional<JobOptions> editJobOptions(QWidget* parent, JobOptions options, const Job& shown);

} // namespace irscope
