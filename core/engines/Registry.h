// All engines that irscope knows of, whether or not they are installed.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

/// Intel's first, then LLVM's from the oldest.
std::vector<const Engine*> allEngines();
std::vector<const Engine*> installedEngines();

/// Call it before any other thread asks for an engine.
void registerEngine(std::unique_ptr<Engine> engine);

/// For an id that this irscope does not know, it is an engine that can do nothing and says so.
const Engine& engineNamed(const QString& id);

/// The installed engine that --llvm picks with this version. The error says what to install.
Result<const Engine*> findLlvmEngine(int version);

/// What `irscope doctor` prints. It starts each engine.
std::vector<Finding> checkInstallation();

inline const Engine& engineOf(const Job& job) {
    return engineNamed(job.plan.engine);
}

/// See `Plan::compiler`.
inline const Engine& compilerOf(const Job& job) {
    return engineNamed(job.plan.compiler);
}

inline Capabilities capabilitiesOf(const Job& job) {
    return engineOf(job).capabilities();
}

} // namespace irscope
