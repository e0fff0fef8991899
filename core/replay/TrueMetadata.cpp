#include "core/replay/TrueMetadata.h"

#include "core/engines/Registry.h"
#include "core/replay/ExactModule.h"
#include "core/replay/TrueModules.h"

#include <set>

namespace irscope {

bool hasStaleMetadata(const Trace& trace, int step) {
    // Until the compiler has read it, the module is the input, whose text is all there is.
    const Pass& pass = trace.timeline().passOf(stepWithModule(trace.timeline(), step));
    return capabilitiesOf(trace.job()).keepsMetadataInMemory && !trace.job().plan.vectorCompiler &&
           !trace.timeline().passOf(step).isLate() && pass.unitKind != UnitKind::None &&
           pass.kind != StepKind::Input && pass.kind != StepKind::Debugify;
}

std::vector<int> stepsAroundModulePasses(const Timeline& timeline) {
    std::vector<int> steps;
    for (int step = 1; step < timeline.stepCount(); ++step)
        if (timeline.passOf(step).unitKind == UnitKind::Module)
            steps.insert(steps.end(), {step - 1, step});
    return steps;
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

QString TrueMetadata::key() const {
    QString key = "metadata";
    for (const int step : steps_)
        key += u' ' + QString::number(step);
    return key;
}

QString TrueMetadata::offer() const {
    return "Running the compiler again gives the true state.";
}

QString TrueMetadata::activity() const {
    return "Fetching the true state…";
}

bool TrueMetadata::isMissingFrom(const Trace& trace) const {
    return !stepsLackingMetadata(trace, steps_).value_or(std::vector<int>()).empty();
}

Result<> TrueMetadata::replay(const Trace& trace, const ReplayOptions& options,
                              std::vector<Artifact>& fetched) const {
    std::vector<int> wanted = alongTheWay_;
    wanted.insert(wanted.end(), steps_.begin(), steps_.end());
    return replayTrueMetadata(trace, TRY(stepsLackingMetadata(trace, wanted)), options, fetched);
}

} // namespace irscope
