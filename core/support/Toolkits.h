// Finds ROCm and the CUDA toolkit. Neither is needed for anything but what it brings.
#pragma once

#include "core/support/Result.h"

namespace irscope {

/// The folder whose include/ has HIP's headers; empty if there is none.
QString findRocm();
/// The folder with ROCm's device libraries; empty if there is none.
QString findRocmDeviceLibraries();

/// The folder whose include/ has CUDA's headers; empty if there is none.
QString findCuda();
/// The bitcode of the `__nv_` functions; empty if there is none.
QString findLibdevice();
/// `ptxas` or `nvdisasm`, on the PATH or in a toolkit. The error says what to install.
Result<QString> findCudaTool(const QString& name);

} // namespace irscope
