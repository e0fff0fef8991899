#include "core/replay/SkippablePasses.h"

#include "core/engines/Registry.h"
#include "core/replay/Rerun.h"
#include "core/support/Text.h"
#include "core/trace/PipelineOrder.h"
#include "core/trace/StepNames.h"

#include <QSet>

namespace irscope {
namespace {

Result<QSet<QString>> requiredPasses(const Trace& trace, const ReplayOptions& options) {
    QSet<QString> required;
    if (capabilitiesOf(trace.job()).skipsAnyPass)
        return required;
    Job withoutSkips = trace.job();
    withoutSkips.options.skips.clear();
    RunRequest request{.task = protocol::Task::Compile};
    for (const Pass& pass : trace.timeline().passes())
        request.omission.passes.push_back({.pass = pass.key().toStdString()});

    QStringList declared;
    QString running;
    const Result<> trial = rerun(
        trace, std::move(request), options,
        [&](protocol::Event&& event) {
            if (const auto* pass = std::get_if<protocol::PassDeclared>(&event))
                declared << toQString(pass->key());
            else if (const auto* started = std::get_if<protocol::StepStarted>(&event))
                running = declared.value(started->pass);
            else if (const auto* finished = std::get_if<protocol::StepFinished>(&event);
                     finished != nullptr && finished->status != Status::Skipped)
                required << running;
        },
        withoutSkips);
    // With so much left out, the compiler may well fail. What it showed until then holds.
    if (!trial && (declared.empty() || options.stop.stop_requested()))
        return fail(trial.error());
    return required;
}

} // namespace

Result<std::vector<PipelineEntry>> pipelineOf(const Trace& trace, const ReplayOptions& options) {
    const Timeline& timeline = trace.timeline();
    const QSet<QString> required = TRY(requiredPasses(trace, options));
    if (capabilitiesOf(trace.job()).leavesOutPasses && !capabilitiesOf(trace.job()).replays)
        TRY(options.permit.check(trace, "this needs a run of the compiler"));
    const std::optional<QStringList> switchable =
        TRY(engineOf(trace.job()).switchablePasses(trace.job(), options.stop));
    const QStringList references = passReferences(timeline);
    std::vector<PipelineEntry> byPass(timeline.passes().size());
    for (int index = timeline.stepCount() - 1; index >= 0; --index) {
        PipelineEntry& entry = byPass[timeline.steps()[index].pass];
        entry.changes += timeline.changes(index, {}) ? 1 : 0;
        entry.skipped = timeline.steps()[index].status == Status::Skipped;
    }
    std::vector<PipelineEntry> entries;
    const PipelineOrder order(timeline);
    for (const int index : order.passes()) {
        const Pass& pass = timeline.passes()[index];
        if (pass.isInterlude())
            continue;
        const bool hasSwitch = switchable && switchable->contains(pass.key());
        if (const auto whole =
                hasSwitch ? std::ranges::find(entries, pass.key(), &PipelineEntry::label) : entries.end();
            whole != entries.end()) {
            whole->changes += byPass[index].changes;
            continue;
        }
        PipelineEntry& entry = entries.emplace_back(byPass[index]);
        entry.label = hasSwitch ? pass.key() : references[index];
        entry.pass = index;
        entry.stage = pass.stage;
        entry.obstacle =
            !pass.isOfPipeline() ? "it is a fixed part of the compiler, and not a pass"
            : capabilitiesOf(trace.job()).needsCodeGenerator && pass.stageKind == StageKind::CodeGeneration
                ? "the driver runs all its passes"
            : switchable && !hasSwitch      ? "this build of the compiler has no switch for it"
            : required.contains(pass.key()) ? "LLVM runs it even with optimisation turned off"
                                            : "";
    }
    return entries;
}

} // namespace irscope
