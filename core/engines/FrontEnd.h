// Runs a program ahead of a worker, where the input is not what the target's compiler reads.
#pragma once

#include "core/engines/Events.h"
#include "core/support/ScratchFolder.h"

namespace irscope {

/// The first error in clang's output that has a place. `source` is what clang calls the input.
std::optional<Error> mistakeIn(const QString& output, const Input& input, const QString& source);

/// Replaces the request's input by what the program makes of it in `folder`. The invocation's last argument
/// is the file that it reads. Unless the ending is `Done`, it failed or was stopped. A mistake in a source is
/// an error.
Result<Ending> runFrontEnd(Invocation invocation, const ScratchFolder& folder, const Job& job,
                           protocol::Request& request);

} // namespace irscope
