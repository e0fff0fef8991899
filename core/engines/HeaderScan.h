// Asks the compiler's own preprocessor which files an OpenCL C source reads.
#pragma once

#include "core/engines/Worker.h"

namespace irscope {

/// Stores those files in the job's input, unless it has its headers already. Unless the ending is `Done`, the
/// preprocessor was stopped. Mistakes in the source are left for the compilation to report.
Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop);

/// The files that the rules for `target` depend on, in the Makefile syntax of clang's -M. It is nothing if
/// the text has no such rule.
std::optional<QStringList> dependenciesIn(const QString& text, const QString& target);

} // namespace irscope
