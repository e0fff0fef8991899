// Clang moves the body of an OpenCL kernel into a function of its own, which irscope calls the kernel's twin.
#pragma once

#include <string_view>

namespace irscope::protocol {

/// A twin's symbol is this, followed by its kernel's.
inline constexpr std::string_view kTwinPrefix = "__clang_ocl_kern_imp_";

} // namespace irscope::protocol
