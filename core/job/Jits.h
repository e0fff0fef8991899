// What Triton keeps in its cache, and what XLA dumps: for each kernel, files that share a stem.
#pragma once

#include "core/job/Choice.h"

namespace irscope {

struct JitKernel {
    Candidate candidate;
    QString module; ///< the path of its LLVM IR
};

/// `files` are the paths below `folder`, in order.
std::vector<JitKernel> jitKernelsAmong(const QStringList& files, const QString& folder);

/// With the kernel's earlier forms, its device and the JIT's own assembly.
Result<Input> loadJitKernel(const JitKernel& kernel, const QStringList& files);

/// For a module that is opened by itself. It has only the device, and only if a file beside it names one.
Provenance deviceBeside(const QString& module);

} // namespace irscope
