// Mesa's Vulkan drivers, RADV for AMD and ANV for Intel, as the compilers of shaders.
#pragma once

#include "core/engines/Engine.h"
#include "core/engines/mesa/Driver.h"
#include "core/engines/mesa/ShaderPipeline.h"

namespace irscope::mesa {

/// Those of the installed Mesa: RADV, ANV, and RADV with LLVM as its back end.
std::vector<std::unique_ptr<Engine>> makeEngines();

std::vector<const Engine*> addedEngines();
/// It adds them all, and names the first.
Result<AddedEngine> addDrivers(const std::vector<Driver>& drivers);

/// That of the job's engine.
Result<Driver> driverOf(const Job& job);

/// The pipeline as the driver gets it, after the job's passes of spirv-opt.
Result<ShaderPipeline> optimizedPipelineOf(const Job& job, const std::stop_token& stop);

} // namespace irscope::mesa
