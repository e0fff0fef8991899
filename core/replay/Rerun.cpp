#include "core/replay/Rerun.h"

#include "core/engines/Registry.h"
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

std::uint32_t pauseOf(const Timeline& timeline, int step) {
    int next = step;
    while (next < timeline.stepCount() && timeline.passOf(next).isInterlude())
        ++next;
    const bool aPassFollows = next > step && next < timeline.stepCount() &&
                              timeline.passOf(next).unitKind != UnitKind::None &&
                              timeline.passOf(next).stage == timeline.passOf(step).stage;
    return 2 * addressOf(timeline, step).passes + (aPassFollows ? 1 : 0);
}

Result<> rerun(const Trace& trace, RunRequest request, const ReplayOptions& options,
               const std::function<void(protocol::Event&&)>& onEvent, const std::optional<Job>& variant) {
    const Job& job = variant ? *variant : trace.job();
    const Engine& engine = engineOf(job);
    if (engine.isInstalled() && !engine.capabilities().replays)
        return fail("this needs a replay, but the run comes from dumps or a log",
                    job.isBuild() || job.options.throughLog
                        ? "Record it in a worker: without --through-log, and with an engine for its compiler."
                        : "Compile its input again: `irscope run --live`, or Run.");
    TRY(options.permit.check(trace, "this needs a replay"));
    if (!engine.isInstalled())
        return fail("this needs a replay with " + trace.run().compiler() + ", but " +
                        engine.explainAbsence().cause,
                    engine.explainAbsence().remedy);

    const Listener listener{.onEvent = [&](protocol::Event&& event) -> Result<> {
        if (const auto* rejection = std::get_if<protocol::Rejected>(&event))
            return fail(toError(*rejection, job.input));
        onEvent(std::move(event));
        return {};
    }};
    request.stop = options.stop;
    const Ending ending = TRY(engine.run(job, request, listener));
    if (ending.kind == Ending::Kind::Cancelled)
        return fail("the replay was cancelled");
    if (ending.kind == Ending::Kind::Died)
        return fail("the replay failed where the recording did not: " + toQString(ending.log.failure),
                    "Record the job again.");
    return {};
}

} // namespace irscope
