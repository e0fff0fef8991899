// The build id of a compiler's library, which tells apart builds that have the same version.
#pragma once

#include "core/protocol/Events.h"

namespace irscope::protocol {

/// A build id is listed as a `Tool`, whose name is this and the library's name.
inline constexpr std::string_view kBuildIdOf = "build id of ";

/// Adds that of the loaded library whose file name starts with `library`, if it has one.
void addBuildId(std::vector<Tool>& tools, std::string_view library);

} // namespace irscope::protocol
