// The programs that a RUN line may name, and what they may be told. None can start another program, or write
// outside the test's folder.
#pragma once

#include "core/engines/Engine.h"
#include "core/lit/Shell.h"

namespace irscope::lit {

inline constexpr const char* kIgcOpt = "igc_opt";
inline constexpr const char* kFileCheck = "FileCheck";

/// The error says why irscope does not run the command.
Result<> checkHarmless(const Command& command);

/// For a tool whose input says where it writes. `folder` is the one that the command runs in.
Result<> checkHarmlessInput(const Command& command, const QString& folder, const QString& standardInput);

/// The program, and the arguments that come before the command's own. LLVM's tools are those of the engine.
Result<QStringList> findTool(const QString& name, const Engine& engine);

/// As the Checks pane names it, such as "llc of LLVM 22". It is empty for a tool that only handles text.
QString describeTool(const QString& name, const Engine& engine);

} // namespace irscope::lit
