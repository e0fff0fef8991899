#include "core/replay/StepDebugging.h"

#include "core/replay/Rerun.h"
#include "core/trace/StepNames.h"

namespace irscope {

Result<> debugStep(const Trace& trace, int step, const ReplayOptions& options,
                   const std::function<void(const QStringList&)>& onWaiting) {
    if (const Pass& pass = trace.timeline().passOf(step); pass.isInterlude() || pass.isLate() || step == 0)
        return fail(describeStep(trace.timeline(), step) + " is no pass that the worker could stop before",
                    "Pick the step before it, and go on in the debugger.");
    constexpr int kLongestDebuggingSeconds = 7 * 24 * 3600;
    Job patient = trace.job();
    patient.options.timeoutSeconds = kLongestDebuggingSeconds;
    bool hasWaited = false;
    const auto onEvent = [&](protocol::Event&& event) {
        if (const auto* waiting = std::get_if<protocol::AwaitingDebugger>(&event)) {
            hasWaited = true;
            onWaiting({"gdb", "-q", "-p", QString::number(waiting->process)});
        }
    };
    const Result<> ended =
        rerun(trace, {.task = protocol::Task::Debug, .step = addressOf(trace.timeline(), step)}, options,
              onEvent, patient);
    // However the worker ends after that, the user has seen it.
    return hasWaited ? Result<>() : ended.and_then([]() -> Result<> {
        return fail("the replay differs from the recording: it ends before this step",
                    "Record the job again.");
    });
}

} // namespace irscope
