// Asks a worker to run a kernel, and tells it what the kernel's IR does not say of its target.
#pragma once

#include "core/engines/Events.h"
#include "core/protocol/Request.h"
#include "core/replay/Consent.h"
#include "core/validate/KernelVersions.h"

namespace irscope::validate {

/// All but the versions, the launch and the limits. For IGC, the first call on a trace runs the compiler's
/// first stage again, for the metadata that it keeps in memory.
Result<protocol::KernelRequest> requestFor(const Trace& trace, const QString& kernel, const StepRange& range,
                                           const ReplayOptions& options);

/// Hands each of the worker's events to `onEvent`. A rejected launch, a cancellation and a crash are errors.
Result<> askWorker(const Job& job, protocol::Task task, protocol::KernelRequest request,
                   const std::stop_token& stop, const std::function<void(protocol::Event&&)>& onEvent);

} // namespace irscope::validate
