#include "core/replay/Rerun.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/JobRequest.h"
#include "core/replay/Consent.h"
#include "core/support/Text.h"

namespace irscope {

protocol::StepAddress addressOf(const Timeline& timeline, int step) {
    protocol::StepAddress address;
    for (int earlier = 1; earlier <= step; ++earlier) {
        if (timeline.passOf(earlier).isInterlude())
            ++address.interludes;
        else
            address = {.passes = address.passes + 1};
    }
    return address;
}

Result<> rerun(const Trace& trace, protocol::Request request, const ReplayOptions& options,
               const std::function<void(protocol::Event&&)>& onEvent, std::optional<int> timeoutSeconds) {
    const Job& job = trace.job();
    if (job.origin != Origin::Worker)
        return fail("this needs a replay, but the run comes from dumps or a log",
                    "Compile its input with a hosted compiler: `irscope run --live`, or Run.");
    if (!options.trusted && !mayReplayUnasked(trace))
        return fail("this needs a replay, but " + describeRisk(job), "If you trust it, add --trust.");
    const Engine engine = TRY(findEngine(job.llvm).map_error([&](Error error) {
        error.cause = "this needs a replay with " + trace.run().compiler() + ", but " + error.cause;
        return error;
    }));

    const Listener listener{.onEvent = [&](protocol::Event&& event) -> Result<> {
        if (const auto* rejection = std::get_if<protocol::Rejected>(&event))
            return fail(toError(*rejection, job.input));
        onEvent(std::move(event));
        return {};
    }};
    ProcessOptions process = processOptionsFor(job, options.stop);
    if (timeoutSeconds)
        process.limits.time = std::chrono::seconds(*timeoutSeconds);
    Ending ending = TRY(runFrontEnd(job, request, options.stop));
    if (ending.kind == Ending::Kind::Done)
        ending = TRY(runWorker(engine, std::move(request), process, listener));
    if (ending.kind == Ending::Kind::Cancelled)
        return fail("the replay was cancelled");
    if (ending.kind == Ending::Kind::Died)
        return fail("the replay failed where the recording did not: " + toQString(ending.log.failure),
                    "Record the job again.");
    return {};
}

} // namespace irscope
