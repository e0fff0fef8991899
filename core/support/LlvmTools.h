// Finds LLVM's tools, and irscope's own stand-ins for igc_opt.
#pragma once

#include "core/support/Result.h"

#include <QMap>

namespace irscope {

/// Where the programs of each LLVM were when irscope was built.
QMap<int, QString> llvmToolFolders();

/// Such as `opt` or `FileCheck`, of that version. The error says which package has it.
Result<QString> findLlvmTool(const QString& name, int llvm);

/// irscope-opt-N, or for 0, irscope-opt-intel.
QString optProgramName(int llvm);
Result<QString> findOptProgram(int llvm);

} // namespace irscope
