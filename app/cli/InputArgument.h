// The argument INPUT of a command that compiles: a file, a database, or a build command after `--`.
#pragma once

#include "core/job/Options.h"

namespace irscope::cli {

/// Leaves a file in `input`, and in `options` the command that compiles it, if it has one. The command of a
/// database is refused, and shown, unless it is trusted.
Result<> resolveInput(QString& input, JobOptions& options, bool isTrusted);

} // namespace irscope::cli
