#include "core/replay/WhatIf.h"

#include "core/engines/Registry.h"
#include "core/engines/clang/Cc1Line.h"
#include "core/replay/Rerun.h"
#include "core/support/Text.h"
#include "core/trace/PipelineOrder.h"
#include "core/trace/StepNames.h"

#include <QSet>

namespace irscope {
namespace {

constexpr int kLongestDebuggingSeconds = 7 * 24 * 3600;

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
            !pass.isOfPipeline() ? "it is no pass, but a part of the compiler"
            : capabilitiesOf(trace.job()).needsCodeGenerator && pass.stageKind == StageKind::CodeGeneration
                ? "the driver runs all its passes"
            : switchable && !hasSwitch      ? "this build of the compiler has no switch for it"
            : required.contains(pass.key()) ? "LLVM runs it even with optimisation turned off"
                                            : "";
    }
    return entries;
}

QString nextRunnablePass(const Trace& trace, int step) {
    const Timeline& timeline = trace.timeline();
    const bool isMachineCode = timeline.passOf(step).unitKind == UnitKind::MachineFunction;
    while (++step < timeline.stepCount()) {
        const Pass& pass = timeline.passOf(step);
        const Step& next = timeline.steps()[step];
        if ((!next.changed() && !next.failed()) || !pass.isOfPipeline() || pass.argument.isEmpty())
            continue;
        const bool runsAlone =
            isMachineCode ? pass.unitKind == UnitKind::MachineFunction && !pass.argument.endsWith("isel")
                          : trace.job().plan.hasFixedPipeline || pass.stageKind != StageKind::CodeGeneration;
        return runsAlone ? pass.argument : QString();
    }
    return {};
}

JobOptions optionsForModuleOf(const Job& job, const std::optional<QString>& passes) {
    JobOptions options = job.options;
    options.target = job.plan.target.toString();
    options.launchBound = 0;
    options.llvm = compilerOf(job).llvmVersion();
    options.engine = compilerOf(job).capabilities().isAdded ? job.plan.compiler
                     : capabilitiesOf(job).isAdded          ? job.plan.engine
                                                            : options.engine;
    if (job.isBuild()) {
        options.compilerOptions = job.plan.impliedOptions;
        options.plugins << Cc1Line(job.plan.cc1).plugins();
        options.command.clear();
    }
    options.passes = passes;
    options.codegen = !passes && job.options.codegen;
    options.debugify = false;
    options.skips.clear();
    options.runLine = 0;
    options.program.clear();
    options.ignoresRunLines = true;
    if (job.plan.hasFixedPipeline && passes.has_value() != job.runsPassesAlone())
        options.compilerOptions.clear(); // ocloc's are not igc_opt's
    return options;
}

Result<> debugStep(const Trace& trace, int step, const ReplayOptions& options,
                   const std::function<void(const QStringList&)>& onWaiting) {
    if (const Pass& pass = trace.timeline().passOf(step); pass.isInterlude() || pass.isLate() || step == 0)
        return fail(describeStep(trace.timeline(), step) + " is no pass that the worker could stop before",
                    "Pick the step before it, and go on in the debugger.");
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
