// The features that a test can ask for, and lit's boolean expressions over them.
#pragma once

#include "core/support/Result.h"

#include <QStringList>

namespace irscope::lit {

/// Those of IGC's test suites and of LLVM's, for the tools of this version.
QStringList featuresOf(int llvm);

/// As in LLVM's own suite, this variable names the ptxas that `%if ptxas` is about.
inline constexpr const char* kPtxasVariable = "LLVM_PTXAS_EXECUTABLE";

/// Such as `llvm-16-plus && !(debug || {{llvm_1.*}})`.
Result<bool> evaluate(const QString& expression, const QStringList& features);

} // namespace irscope::lit
