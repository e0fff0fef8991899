// Whether the stock tools did what a recorded step did, and how a script can tell that from now on.
#pragma once

#include "core/repro/Script.h"

namespace irscope::repro {

/// A message's first line as an extended regular expression, without addresses, value numbers and places.
QString patternOf(const QString& message);

/// The limits under which the tools are first run.
Result<Expectation> limitsFor(const Trace& trace, int step);

/// The same kind of failure, in the same pass, with the same message. Nothing if they failed otherwise.
Result<std::optional<Expectation>> expectSameFailure(const Trace& trace, int step, const Observation& seen);

/// Whether the output has what the step made, or for a whole job, what the run ended with.
Result<bool> isSameOutput(const Trace& trace, int step, const Recipe& recipe, const Observation& seen,
                          const ReplayOptions& options);

} // namespace irscope::repro
