// A trace from someone else could name options or variables that load code. Replaying those takes consent.
//
// Traces that this user recorded are known by a signature, made with a key that never leaves the machine.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

/// Empty if the job needs no consent, or if no key can be kept.
QString signatureOf(const Job& job);

bool mayReplayUnasked(const Trace& trace);

/// "the options -g and the plugins a.so"; empty if they need no consent.
QString describeRiskyOptions(const JobOptions& options);

/// What the user would be agreeing to.
QString describeRisk(const Job& job);

} // namespace irscope
