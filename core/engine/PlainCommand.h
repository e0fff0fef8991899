// The shell command that does what a job does, with the stock tools.
#pragma once

#include "core/trace/Properties.h"

namespace irscope {

/// What the stock tools cannot do, such as skipping a pass, is noted in a comment after it.
QString plainCommand(const Job& job, const RunInfo& run);

QString shellQuoted(const QString& word);

/// As `JobOptions::compilerOptions` has them for LLVM.
QString joinOptions(const QStringList& options);

/// What follows the program's name, for a job that names built-in passes or IGC's own. No input or output.
QStringList igcOptArguments(const Job& job);

/// Whether igc_opt, or a stand-in for it, is the only tool that can run the job's passes.
bool needsIgcOpt(const Job& job);

} // namespace irscope
