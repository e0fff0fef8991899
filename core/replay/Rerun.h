// What all replays share: consent, the engine, and how a replay can go wrong.
#pragma once

#include "core/replay/Replay.h"

namespace irscope {

protocol::StepAddress addressOf(const Timeline& timeline, int step);

Result<> rerun(const Trace& trace, protocol::Request request, const ReplayOptions& options,
               const std::function<void(protocol::Event&&)>& onEvent, std::optional<int> timeoutSeconds = {});

} // namespace irscope
