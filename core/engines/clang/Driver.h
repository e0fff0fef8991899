// Asks clang's driver, with -###, what a command would do for its devices. That compiles and writes nothing.
#pragma once

#include "core/engines/clang/Cc1Line.h"
#include "core/job/CompileCommand.h"
#include "core/support/Program.h"

namespace irscope {

struct DeviceCompilation {
    Cc1Line line;
    QString source;           ///< its real path
    QStringList ptxasOptions; ///< where the command goes on to NVIDIA's assembler
};

/// One for each source and device; never none. The command has been spelled out, and is not one of nvcc.
Result<std::vector<DeviceCompilation>> askDriver(const CompileCommand& command, const Limits& limits);

bool isNvcc(const CompileCommand& command);
/// The same sources, devices, macros and headers for clang, whose passes can be seen.
Result<CompileCommand> throughClang(const CompileCommand& nvcc);
/// Whether the command starts as one that `throughClang` has made.
bool standsInForNvcc(const QStringList& command);

/// The newest that has an engine, as "clang++-22". The error says what to install.
Result<QString> findDefaultClang();

} // namespace irscope
