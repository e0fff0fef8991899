// The shell command that does what a job does, with the stock tools.
#pragma once

#include "core/trace/Properties.h"

namespace irscope {

/// What the stock tools cannot do, such as skipping a pass, is noted in a comment after it.
QString plainCommand(const Job& job, const RunInfo& run);

QString shellQuoted(const QString& word);

} // namespace irscope
