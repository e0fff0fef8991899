// Finds LLVM's stock tools.
#pragma once

#include "core/support/Result.h"

#include <QMap>

namespace irscope {

/// The last version that keeps typed pointers.
inline constexpr int kTypedPointerLlvm = 16;

/// The highest version that is looked for.
inline constexpr int kNewestThinkableLlvm = 40;

/// Where the programs of each LLVM were when irscope was built.
QMap<int, QString> llvmToolFolders();

/// Such as `opt` or `FileCheck`, of that version. The error says which package has it.
Result<QString> findLlvmTool(const QString& name, int llvm);

/// The newest of the versions from `newest` down to `oldest`. The error names `package`.
Result<QString> findNewestLlvmTool(const QString& name, int newest, int oldest, const QString& package);

/// An `llc` that is new enough to write SPIR-V.
Result<QString> findSpirvBackEnd();
/// The version of that `llc`; 0 if there is none.
int versionOfSpirvBackEnd();

} // namespace irscope
