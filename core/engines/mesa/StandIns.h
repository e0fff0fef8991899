// Writes the shaders that a pipeline lacks. They feed and use all that the user's own read and write, so that
// the driver can drop nothing of those.
#pragma once

#include "core/engines/mesa/Reflection.h"

#include <map>

namespace irscope::mesa {

/// In the order in which they run.
using Interfaces = std::map<const ShaderStage*, Interface>;

/// GLSL, for each stage that Vulkan requires beside these.
std::map<const ShaderStage*, QString> standInsFor(const Interfaces& given);

} // namespace irscope::mesa
