#include "core/replay/ModuleOptions.h"

#include "core/engines/Registry.h"
#include "core/engines/clang/Cc1Line.h"

namespace irscope {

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

} // namespace irscope
