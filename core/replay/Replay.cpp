#include "core/replay/Replay.h"

#include <future>

namespace irscope {

Result<> completeTrace(const Trace& trace, const ReplayOptions& options) {
    std::vector<int> steps = stepsAroundModulePasses(trace.timeline());
    steps.push_back(trace.timeline().lastRecordedStep());
    // The two replays run side by side.
    std::future<Result<>> metadata =
        std::async(std::launch::async, [&] { return TrueMetadata(steps).fetch(trace, options); });
    TRY(AssemblyLinks().fetch(trace, options));
    std::ignore = Sass().fetch(trace, options); // NVIDIA's tools are optional
    return metadata.get();
}

} // namespace irscope
