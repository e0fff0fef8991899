// Tells from its name that a function is not the user's own.
#pragma once

#include <QString>

namespace irscope {

/// Clang moves the body of an OpenCL kernel into a twin, `__clang_ocl_kern_imp_KERNEL`, which the kernel
/// calls. This gives the kernel's symbol; it is empty for any other function.
QString kernelOfTwin(const QString& symbol);

/// Whether the name is reserved for the implementation, as those of libclc, the ROCm device libraries,
/// libdevice and IGC's built-ins are, or is that of an OpenCL built-in or of the C++ standard library.
bool isLibraryName(const QString& symbol);

} // namespace irscope
