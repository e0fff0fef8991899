// The engines that read what another compilation has left behind: IGC's dumps, and the logs of LLVM and MLIR.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

std::unique_ptr<Engine> makeDumpsEngine();
std::unique_ptr<Engine> makeLogEngine();
std::unique_ptr<Engine> makeMlirEngine();

} // namespace irscope
