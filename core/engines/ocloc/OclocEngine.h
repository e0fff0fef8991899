// Any build of IGC, through the dumps of its `ocloc`. That needs no worker, but allows no replays.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

inline constexpr const char* kOclocEngine = "ocloc";

std::unique_ptr<Engine> makeOclocEngine();

std::vector<const Engine*> addedOclocEngines();
/// The ocloc that a path names, or that is in that folder. Empty if there is none.
QString oclocAt(const QString& path);
Result<AddedEngine> addOclocEngine(const QString& program, const std::stop_token& stop);

/// That of the job's engine, else of its options, else the one on the PATH.
QString oclocOf(const Job& job);

/// The same job for an Intel GPU, through the dumps of its ocloc.
Result<Job> throughOcloc(Job job, const IrFacts& facts = {});

/// The user's setting: an ocloc through whose dumps Intel's runs are recorded. Empty for none.
QString preferredOcloc();
void preferOcloc(const QString& path);

} // namespace irscope
