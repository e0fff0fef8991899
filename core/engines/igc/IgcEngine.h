// The installed Intel Graphics Compiler, hosted in a worker.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

inline constexpr const char* kIgcEngine = "igc";

std::unique_ptr<Engine> makeIgcEngine();

} // namespace irscope
