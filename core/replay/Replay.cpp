#include "core/replay/Replay.h"

namespace irscope {

Result<> completeTrace(const Trace& trace, const ReplayOptions& options) {
    std::vector<int> steps = stepsAroundModulePasses(trace.timeline());
    steps.push_back(trace.timeline().lastRecordedStep());
    TRY(AssemblyLinks().fetch(trace, options));
    std::ignore = Sass().fetch(trace, options); // NVIDIA's tools are optional
    return TrueMetadata(steps).fetch(trace, options);
}

} // namespace irscope
