// Opens assembly that comes with no compilation.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

std::unique_ptr<Engine> makeListingEngine();

} // namespace irscope
