// Asks the compiler's own preprocessor which files an OpenCL C source reads.
#pragma once

#include "core/engines/Events.h"
#include "core/support/ScratchFolder.h"

namespace irscope {

/// The rule that a preprocessor is to write, in the Makefile syntax of clang's -M, on its standard output.
inline constexpr const char* kRuleTarget = "irscope-headers";

/// It gets where to search, options for clang's -cc1, which each of the compilers has inside, and a folder.
using Preprocessor =
    std::function<Result<Invocation>(const HeaderSearch&, QStringList, const ScratchFolder&)>;

/// See `Engine::gatherHeaders`. It does nothing for an input that has its headers already, or can have none.
/// Mistakes in the source are left for the compilation to report.
Result<Ending> scanHeaders(Job& job, const QStringList& includeFolders, const Preprocessor& preprocessor,
                           const std::stop_token& stop);

/// The files that the rules for `target` depend on, in the Makefile syntax of clang's -M. It is nothing if
/// the text has no such rule.
std::optional<QStringList> dependenciesIn(const QString& text, const QString& target);

} // namespace irscope
