// Any build of IGC, through the dumps of its `ocloc`. That needs no worker, but allows no replays.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

inline constexpr const char* kOclocEngine = "ocloc";

std::unique_ptr<Engine> makeOclocEngine();

/// The same job for an Intel GPU through the dumps of an ocloc: that of its options, else the one on the
/// PATH.
Result<Job> throughOcloc(Job job);

/// The user's setting: an ocloc through whose dumps Intel's runs are recorded. Empty for none.
QString preferredOcloc();
void preferOcloc(const QString& path);

} // namespace irscope
