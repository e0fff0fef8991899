// What all replays share: consent, the engine, and how a replay can go wrong.
#pragma once

#include "core/engines/Engine.h"
#include "core/replay/Consent.h"

namespace irscope {

protocol::StepAddress addressOf(const Timeline& timeline, int step);

/// See `protocol::Request::pauses`. Such a replay does not look for changes between passes.
std::uint32_t pauseOf(const Timeline& timeline, int step);

/// Runs the trace's job again, or `variant` of it: the same with other limits, or without its skips.
Result<> rerun(const Trace& trace, RunRequest request, const ReplayOptions& options,
               const std::function<void(protocol::Event&&)>& onEvent, const std::optional<Job>& variant = {});

} // namespace irscope
