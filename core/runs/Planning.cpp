#include "core/runs/Planning.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/job/Repairs.h"
#include "core/lit/Test.h"
#include "core/lit/TestJob.h"

namespace irscope {
namespace {

/// Both are lists of NAME or NAME=VALUE.
QStringList withDefinitions(QStringList earlier, const QStringList& later) {
    const auto nameOf = [](const QString& definition) { return definition.section(u'=', 0, 0); };
    earlier.removeIf(
        [&](const QString& each) { return std::ranges::count(later, nameOf(each), nameOf) > 0; });
    return earlier + later;
}

} // namespace

Result<Job> planRun(Input input, const JobOptions& options, const std::stop_token& stop,
                    const ActivityReporter& report) {
    const Engine& named = engineNamed(options.engine);
    if (options.followsRunLines() && lit::hasRunLines(input) &&
        (options.engine.isEmpty() || !named.toolFolder().isEmpty())) {
        TRY(named.update(report, stop));
        return lit::planTest(std::move(input), options, stop);
    }
    if (options.runLine != 0 && !lit::hasRunLines(input))
        return fail("--run-line needs a test with RUN lines", "Leave it out.");
    return planJob(completed(std::move(input)), options, stop, report);
}

Result<Input> inputToRerun(const Job& job) {
    if (job.input.isImport())
        return fail("this import does not hold the compiler's input",
                    "Take a module from it, with `irscope show` or Edit the Module, and run that.");
    Input input = lit::testOf(job);
    input.notes.clear();
    return input;
}

JobOptions optionsToRerun(const Job& job, const JobOptions& anew, QStringList& notes) {
    JobOptions options = job.givenOptions();
    const Result<Target> target = Target::parse(anew.target);
    if (target && target->isOf("intel") != job.plan.target.isOf("intel") &&
        (options.llvm || !options.engine.isEmpty() || options.passes || !options.skips.empty() ||
         !options.plugins.empty() || !options.ocloc.isEmpty())) {
        notes << "The recorded --llvm, --passes, --skip, --ocloc and plugins were another compiler's, and "
                 "are left out.";
        options.llvm.reset();
        options.engine.clear();
        options.passes.reset();
        options.skips.clear();
        options.plugins.clear();
        options.ocloc.clear();
    }
    const JobOptions recorded = options;
    const JobOptions unset;
    for (const JobOption& option : kJobOptions)
        std::visit(
            [&](auto member) {
                options.*member = anew.*member != unset.*member ? anew.*member : recorded.*member;
            },
            option.member);
    options.program.clear(); // the stored input is the one that was picked
    options.macros = withDefinitions(recorded.macros, anew.macros);
    options.environment = withDefinitions(recorded.environment, anew.environment);
    return options;
}

} // namespace irscope
