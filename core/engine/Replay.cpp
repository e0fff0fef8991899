#include "core/engine/Replay.h"

#include "core/Text.h"
#include "core/assembly/Listings.h"
#include "core/engine/Consent.h"
#include "core/engine/JobRequest.h"

#include <map>

namespace irscope {
namespace {

using protocol::ListingKind;

/// Runs the trace's job. The events that every replay treats alike do not reach `onEvent`.
Result<> replay(const Trace& trace, protocol::Request request, const ReplayOptions& options,
                const std::function<void(protocol::Event&&)>& onEvent) {
    const Job& job = trace.job();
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
    const Ending ending =
        TRY(runWorker(engine, std::move(request), conditionsFor(job, options.stop), listener));
    if (ending.kind == Ending::Kind::Cancelled)
        return fail("the replay was cancelled");
    if (ending.kind == Ending::Kind::Died)
        return fail("the replay failed where the recording did not: " + toQString(ending.log.failure),
                    "Record the job again.");
    return {};
}

/// Follows a replay's changes, to compare where it ends up with the recording.
class ReplayedState {
public:
    void apply(const protocol::StepFinished& step) {
        for (const protocol::Change& change : step.changes) {
            const std::pair key(change.kind, toQString(change.name));
            if (change.text.empty())
                hashes_.erase(key);
            else
                hashes_[key] = hashOf(change.text);
        }
    }

    /// Empty if they agree.
    Result<QString> differenceFrom(const Trace& trace, int step) const {
        const Timeline& timeline = trace.timeline();
        const std::vector<int> parts = timeline.partsAt(step);
        for (const int index : parts) {
            const Part& part = timeline.parts()[index];
            const auto replayed = hashes_.find({part.kind, part.name});
            if (replayed == hashes_.end() ||
                replayed->second != hashOf(TRY(trace.text(*timeline.versionAt(index, step)))))
                return "the replay differs from the recording in '" + part.name + "'";
        }
        return parts.size() == hashes_.size() ? "" : "the replay has parts that the recording lacks";
    }

private:
    std::map<std::pair<PartKind, QString>, std::string> hashes_;
};

int stepWithModule(const Timeline& timeline, int step) {
    while (step > 0 && (timeline.steps()[step].failed() || timeline.passOf(step).unitKind == UnitKind::None))
        --step;
    return step;
}

} // namespace

bool lacksModule(const Trace& trace, int step) {
    step = stepWithModule(trace.timeline(), step);
    const bool isSource = trace.timeline().passOf(step).unitKind == UnitKind::None;
    return !isSource && !trace.hasArtifact(kModuleArtifact, QString::number(step));
}

Result<Artifact> moduleAt(const Trace& trace, int step, const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    step = stepWithModule(timeline, step);
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    if (const Change* source = timeline.versionAt(PartKind::Source, trace.job().input.fileName(), step)) {
        module.text = TRY(trace.text(*source));
        return module;
    }
    if (std::optional<Artifact> kept = TRY(trace.artifact(module.kind, module.name)))
        return *std::move(kept);

    protocol::Request request = TRY(requestFor(trace.job(), protocol::Task::ShowModule));
    request.step = step;
    ReplayedState state;
    TRY(replay(trace, std::move(request), options, [&](protocol::Event&& event) {
        if (const auto* finished = std::get_if<protocol::StepFinished>(&event))
            state.apply(*finished);
        else if (auto* printed = std::get_if<protocol::ModulePrinted>(&event))
            module.text = std::move(printed->text);
    }));
    if (module.text.empty())
        return fail(QString("the replay differs from the recording: it ends before step %1").arg(step),
                    "Record the job again.");

    module.warning = TRY(state.differenceFrom(trace, step));
    if (module.warning.isEmpty())
        trace.keep({module});
    return module;
}

bool lacksVisa(const Trace& trace) {
    const auto has = [&](ListingKind kind) { return trace.hasArtifact(toString(kind)); };
    return trace.job().target.usesIgc() && has(ListingKind::Isa) && !has(ListingKind::Visa);
}

Result<> fetchVisa(const Trace& trace, const ReplayOptions& options) {
    if (!lacksVisa(trace))
        return {};
    std::map<QString, std::string> replayedIsa;
    std::vector<Artifact> fetched;
    TRY(replay(trace, TRY(requestFor(trace.job(), protocol::Task::DumpVisa)), options,
               [&](protocol::Event&& event) {
                   auto* listing = std::get_if<protocol::Listing>(&event);
                   if (listing != nullptr && listing->kind == ListingKind::Isa)
                       replayedIsa[toQString(listing->kernel)] = std::move(listing->text);
                   else if (listing != nullptr)
                       fetched.push_back(toArtifact(std::move(*listing)));
               }));
    if (fetched.empty())
        return fail("the replay gave no vISA", "Record the job again.");

    for (Artifact& artifact : fetched) {
        const std::optional<Artifact> recorded =
            TRY(trace.artifact(toString(ListingKind::Isa), artifact.name));
        if (!recorded || withoutComments(recorded->text) != withoutComments(replayedIsa[artifact.name]))
            artifact.warning = "the replay that gave this vISA made other instructions for '" +
                               artifact.name + "' than the recording";
    }
    trace.keep(fetched);
    return {};
}

Result<> completeTrace(const Trace& trace, const ReplayOptions& options) {
    return fetchVisa(trace, options);
}

} // namespace irscope
