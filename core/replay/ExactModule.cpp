#include "core/replay/ExactModule.h"

#include "core/replay/Rerun.h"
#include "core/replay/TrueMetadata.h"
#include "core/replay/TrueModules.h"
#include "core/trace/Splicing.h"

#include <map>

namespace irscope {
namespace {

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

Result<Artifact> replayModule(const Trace& trace, int step, const ReplayOptions& options) {
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    const bool isStale = hasStaleMetadata(trace, step);
    if (Result<Artifact> printed = isStale ? replayTrueModule(trace, step, options) : fail(""))
        return printed;

    ReplayedState state;
    TRY(rerun(trace, {.task = protocol::Task::ShowModule, .step = addressOf(trace.timeline(), step)}, options,
              [&](protocol::Event&& event) {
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
    return module;
}

} // namespace

int stepWithModule(const Timeline& timeline, int step) {
    step = std::min(step, timeline.lastRecordedStep());
    while (step > 0 && (timeline.steps()[step].failed() || timeline.passOf(step).unitKind == UnitKind::None))
        --step;
    return step;
}

QString ExactModule::offer() const {
    return "The whole module is not in the trace. Running the compiler again, up to this step, gives it.";
}

QString ExactModule::activity() const {
    return QString("Running the compiler again, up to step %1…").arg(step_);
}

bool ExactModule::isMissingFrom(const Trace& trace) const {
    const int step = stepWithModule(trace.timeline(), step_);
    return !trace.timeline().passOf(step_).isLate() &&
           trace.timeline().passOf(step).unitKind != UnitKind::None &&
           !trace.hasArtifact(kModuleArtifact, QString::number(step));
}

/// A module from a replay that differed is not kept, since one with the right compiler may yet be possible.
Result<> ExactModule::replay(const Trace& trace, const ReplayOptions& options,
                             std::vector<Artifact>& fetched) const {
    if (Artifact module = TRY(replayModule(trace, stepWithModule(trace.timeline(), step_), options));
        module.warning.isEmpty())
        fetched.push_back(std::move(module));
    return {};
}

Result<Artifact> moduleAt(const Trace& trace, int step, const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    if (timeline.passOf(step).isLate()) { // its one function is all that there is
        std::string text = TRY(trace.text(timeline.changesOf(step).front()));
        return Artifact{.kind = kModuleArtifact, .name = QString::number(step), .text = std::move(text)};
    }
    const Change* source = timeline.versionAt(PartKind::Source, trace.job().input.fileName(), step);
    step = source != nullptr ? source->step : stepWithModule(timeline, step);
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    if (source != nullptr) {
        module.text = TRY(trace.text(*source));
        return module;
    }
    if (ExactModule(step).stateIn(trace) == Fact::State::Unavailable)
        return spliceModule(trace, step);
    if (std::optional<Artifact> kept = TRY(trace.artifact(module.kind, module.name)))
        return *std::move(kept);
    module = TRY(replayModule(trace, step, options));
    if (module.warning.isEmpty())
        trace.keep({module});
    return module;
}

} // namespace irscope
