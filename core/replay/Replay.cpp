#include "core/replay/Replay.h"

#include "core/assembly/Listings.h"
#include "core/engines/JobRequest.h"
#include "core/replay/Rerun.h"
#include "core/replay/TrueModules.h"
#include "core/support/Text.h"
#include "core/trace/Splicing.h"

#include <map>
#include <set>

namespace irscope {
namespace {

using protocol::ListingKind;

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

} // namespace

int stepWithModule(const Timeline& timeline, int step) {
    while (step > 0 && (timeline.steps()[step].failed() || timeline.passOf(step).unitKind == UnitKind::None))
        --step;
    return step;
}

bool lacksModule(const Trace& trace, int step) {
    step = stepWithModule(trace.timeline(), step);
    const bool isSource = trace.timeline().passOf(step).unitKind == UnitKind::None;
    return !isSource && trace.job().origin == Origin::Worker &&
           !trace.hasArtifact(kModuleArtifact, QString::number(step));
}

Result<Artifact> moduleAt(const Trace& trace, int step, const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    step = stepWithModule(timeline, step);
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    if (const Change* source = timeline.versionAt(PartKind::Source, trace.job().input.fileName(), step)) {
        module.text = TRY(trace.text(*source));
        return module;
    }
    if (trace.job().origin != Origin::Worker)
        return spliceModule(trace, step);
    if (std::optional<Artifact> kept = TRY(trace.artifact(module.kind, module.name)))
        return *std::move(kept);

    const bool isStale = hasStaleMetadata(trace, step);
    if (isStale &&
        replayTrueModules(trace, {step}, options, [&](Artifact printed) { module = std::move(printed); })) {
        if (module.warning.isEmpty())
            trace.keep({module});
        return module;
    }

    protocol::Request request = TRY(requestFor(trace.job(), protocol::Task::ShowModule));
    request.step = addressOf(trace.timeline(), step);
    ReplayedState state;
    TRY(rerun(trace, std::move(request), options, [&](protocol::Event&& event) {
        if (const auto* finished = std::get_if<protocol::StepFinished>(&event))
            state.apply(*finished);
        else if (auto* printed = std::get_if<protocol::ModulePrinted>(&event))
            module.text = std::move(printed->text);
    }));
    if (module.text.empty())
        return fail(QString("the replay differs from the recording: it ends before step %1").arg(step),
                    "Record the job again.");

    module.warning = TRY(state.differenceFrom(trace, step));
    if (module.warning.isEmpty() && isStale)
        module.warning = "IGC did not give its true metadata at this step, so !IGCMetadata is stale";
    if (module.warning.isEmpty())
        trace.keep({module});
    return module;
}

bool lacksVisa(const Trace& trace) {
    const auto has = [&](ListingKind kind) { return trace.hasArtifact(toString(kind)); };
    return trace.job().origin == Origin::Worker && trace.job().target.usesIgc() && has(ListingKind::Isa) &&
           !has(ListingKind::Visa);
}

Result<> fetchVisa(const Trace& trace, const ReplayOptions& options) {
    if (!lacksVisa(trace))
        return {};
    std::map<QString, std::string> replayedIsa;
    std::vector<Artifact> fetched;
    TRY(rerun(trace, TRY(requestFor(trace.job(), protocol::Task::DumpVisa)), options,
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

bool hasStaleMetadata(const Trace& trace, int step) {
    // Until IGC has read it, the module is the input, whose text is all there is.
    const Pass& pass = trace.timeline().passOf(stepWithModule(trace.timeline(), step));
    return trace.job().origin == Origin::Worker && trace.job().target.usesIgc() &&
           !trace.job().vectorCompiler && pass.unitKind != UnitKind::None && pass.argument != "input" &&
           pass.argument != "debugify";
}

Result<std::vector<int>> stepsLackingMetadata(const Trace& trace, const std::vector<int>& steps) {
    const QStringList present = TRY(trace.artifactNames(kMetadataArtifact));
    std::set<int> lacking;
    for (const int step : steps)
        if (step >= 0 && hasStaleMetadata(trace, step) &&
            !present.contains(QString::number(stepWithModule(trace.timeline(), step))))
            lacking.insert(stepWithModule(trace.timeline(), step));
    return std::vector(lacking.begin(), lacking.end());
}

Result<> fetchTrueMetadata(const Trace& trace, const std::vector<int>& steps, const ReplayOptions& options) {
    std::vector<Artifact> fetched;
    Result<> result =
        replayTrueModules(trace, TRY(stepsLackingMetadata(trace, steps)), options, [&](Artifact module) {
            fetched.push_back({.kind = kMetadataArtifact,
                               .name = module.name,
                               .text = igcMetadataOf(std::move(module.text)),
                               .warning = module.warning});
        });
    if (!fetched.empty())
        trace.keep(fetched); // also after a cancellation
    return result;
}

bool lacksLinks(const Trace& trace) {
    if (trace.job().target.usesIgc() || !hasAssembly(trace))
        return lacksVisa(trace);
    return listingKindsOf(trace.job()).front() != ListingKind::Spirv &&
           !trace.hasArtifact(toString(ListingKind::Located));
}

Result<> fetchLinks(const Trace& trace, const ReplayOptions& options) {
    if (trace.job().target.usesIgc() || !lacksLinks(trace))
        return fetchVisa(trace, options);
    std::vector<Artifact> fetched;
    protocol::Request request = TRY(requestFor(trace.job(), protocol::Task::LinkAssembly));
    // Otherwise an instruction with no location would seem to have that of the one before it.
    request.options.emplace_back("-use-unknown-locations=Enable");
    TRY(rerun(trace, std::move(request), options, [&](protocol::Event&& event) {
        if (auto* listing = std::get_if<protocol::Listing>(&event))
            fetched.push_back(toArtifact(std::move(*listing)));
    }));
    if (fetched.empty())
        return fail("the replay with line numbers gave no assembly");
    trace.keep(fetched);
    return {};
}

std::vector<int> stepsAroundModulePasses(const Timeline& timeline) {
    std::vector<int> steps;
    for (int step = 1; step < timeline.stepCount(); ++step)
        if (timeline.passOf(step).unitKind == UnitKind::Module)
            steps.insert(steps.end(), {step - 1, step});
    return steps;
}

Result<> completeTrace(const Trace& trace, const ReplayOptions& options) {
    std::vector<int> steps = stepsAroundModulePasses(trace.timeline());
    steps.push_back(trace.timeline().stepCount() - 1);
    TRY(fetchLinks(trace, options));
    return fetchTrueMetadata(trace, steps, options);
}

} // namespace irscope
