#include "core/replay/FinalizerSteps.h"

#include "core/engines/Registry.h"
#include "core/ir/assembly/Assembly.h"

namespace irscope {

QString FinalizerSteps::offer() const {
    return "The finalizer's passes are not in the trace. Running the compiler again gives them.";
}

QString FinalizerSteps::activity() const {
    return "Running the compiler again, for the passes of its finalizer…";
}

QStringList FinalizerSteps::missingKernels(const Trace& trace) const {
    if (!capabilitiesOf(trace.job()).hasFinalizer || trace.run().outcome != Outcome::Succeeded ||
        trace.job().plan.vectorCompiler)
        return {};
    QStringList missing = trace.artifactNames(toString(protocol::ListingKind::Isa)).value_or(QStringList());
    missing.removeIf([&](const QString& kernel) {
        return (!kernels_.empty() && !kernels_.contains(kernel)) ||
               trace.hasArtifact(toString(protocol::ListingKind::LateSteps), kernel);
    });
    return missing;
}

Result<> FinalizerSteps::replay(const Trace& trace, const ReplayOptions& options,
                                std::vector<Artifact>& fetched) const {
    using enum protocol::ListingKind;
    TRY(options.permit.check(trace, "the finalizer's steps need another compilation"));
    std::vector<Artifact> all;
    bool hasSteps = false;
    const auto onEvent = [&](protocol::Event&& event) -> Result<> {
        auto& listing = std::get<protocol::Listing>(event);
        const QString kernel = toQString(listing.kernel);
        hasSteps |= listing.kind == LateSteps;
        if (listing.kind == Isa &&
            withoutComments(TRY(trace.artifact(toString(Isa), kernel)).value_or(Artifact()).text) !=
                withoutComments(listing.text))
            return fail("with its finalizer's dumps on, the compiler made other instructions for '" + kernel +
                            "' than it did in the recording",
                        "Record the job again.");
        if (listing.kind == Attempts || listing.kind == LateSteps || listing.kind == LateContent)
            all.push_back(toArtifact(std::move(listing)));
        return {};
    };
    TRY(engineOf(trace.job())
            .runFinalizer(trace.job(), missingKernels(trace), {.onEvent = onEvent}, options.stop));
    if (!hasSteps)
        return fail("this compiler's finalizer made no dumps");
    fetched = std::move(all);
    return {};
}

Result<Trace> withFinalizerSteps(const Trace& trace, const QString& kernel, const ReplayOptions& options) {
    TRY(FinalizerSteps({kernel}).fetch(trace, options));
    Trace longer = TRY(trace.refreshed());
    if (!firstLateStepOf(longer.timeline(), kernel))
        return fail("this run has no finalizer's steps for '" + kernel + u'\'',
                    "They are for kernels that Intel's compiler has made code of. Dumps have them if they "
                    "were made with "
                    "IGC_VISAOptions='-dumpPassesSubset 1'.");
    return longer;
}

std::optional<int> firstLateStepOf(const Timeline& timeline, const QString& kernel) {
    for (int step = timeline.lastRecordedStep() + 1; step < timeline.stepCount(); ++step)
        if (timeline.unitOf(step).functions.contains(kernel))
            return step;
    return std::nullopt;
}

} // namespace irscope
