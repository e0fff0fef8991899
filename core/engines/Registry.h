// All engines that irscope knows of, whether or not they are installed.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

/// Intel's first, then LLVM's from the oldest, and at the end those that the user has added.
std::vector<const Engine*> allEngines();
std::vector<const Engine*> installedEngines();

/// Call it before any other thread asks for an engine.
void registerEngine(std::unique_ptr<Engine> engine);

/// For an id that this irscope does not know, it is an engine that can do nothing and says so.
const Engine& engineNamed(const QString& id);

/// The installed engine that --llvm picks with this version. The error says what to install.
Result<const Engine*> findLlvmEngine(int version);

/// Adds the user's own compiler at that path, for good. It may take minutes.
Result<AddedEngine> addEngine(const QString& path, const ActivityReporter& report,
                              const std::stop_token& stop);
Result<> removeEngine(const QString& id);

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
