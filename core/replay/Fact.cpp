#include "core/replay/Fact.h"

#include "core/engines/Registry.h"

namespace irscope {

Fact::State Fact::stateIn(const Trace& trace) const {
    if (!isMissingFrom(trace))
        return State::Present;
    return !needsEngine() || capabilitiesOf(trace.job()).replays ? State::Fetchable : State::Unavailable;
}

Result<> Fact::fetch(const Trace& trace, const ReplayOptions& options) const {
    if (!isFetchableIn(trace))
        return {};
    std::vector<Artifact> fetched;
    Result<> result = replay(trace, options, fetched);
    if (!fetched.empty())
        trace.keep(fetched);
    return result;
}

} // namespace irscope
