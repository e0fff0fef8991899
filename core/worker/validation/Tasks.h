// What a worker does with the versions of a kernel, once they are lowered. Each sends its answer.
#pragma once

#include "core/worker/Channel.h"
#include "core/worker/interpreter/Program.h"

namespace irscope::worker::validation {

/// Runs the last version, on the first launch that `validate` would make.
void executeLast(const std::vector<interpreter::Program>& versions, Channel& channel);

/// Finds the first version that does not do what the reference does.
void validate(const std::vector<interpreter::Program>& versions, Channel& channel);

} // namespace irscope::worker::validation
