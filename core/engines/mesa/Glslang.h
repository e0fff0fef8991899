// Compiles GLSL and HLSL to SPIR-V, with glslang.
#pragma once

#include "core/job/Options.h"
#include "core/support/Program.h"

namespace irscope::mesa {

/// The error says what to install.
Result<QString> findGlslang();

/// Of the options, -I, -D, the compiler's options, the stage and the entry point count. A mistake has its
/// line.
Result<std::string> compileShader(const Input& source, const JobOptions& options, const Limits& limits);

} // namespace irscope::mesa
