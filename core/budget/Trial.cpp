#include "core/budget/Trial.h"

#include "core/assembly/MovedFigures.h"
#include "core/replay/Recording.h"
#include "core/support/ScratchFolder.h"

namespace irscope {

QString describeOutcome(const QString& experiment, const KernelReport& before, const KernelReport& after) {
    const QStringList moved = movedFigures(before, after);
    return "With " + experiment + ": " + (moved.empty() ? "no figure moves" : moved.join(", ")) + u'.';
}

Result<QString> ExperimentRunner::measureFor(const KernelReport& kernel) {
    QStringList lines;
    for (const Experiment& experiment : kernel.experiments) {
        TRY(options_.permit.check(trace_, "trying another budget needs another compilation"));
        if (!outcomes_.contains(experiment.flags))
            outcomes_.emplace(experiment.flags, run(experiment));
        const Result<std::vector<KernelReport>>& reports = outcomes_.at(experiment.flags);
        if (!reports)
            lines << "With " + experiment.title + ": " + reports.error().cause + u'.';
        else if (const auto after = std::ranges::find(*reports, kernel.kernel, &KernelReport::kernel);
                 after != reports->end())
            lines << describeOutcome(experiment.title, kernel, *after);
    }
    return lines.join(u'\n');
}

/// These options bear on no plan, so the job keeps its own.
Result<std::vector<KernelReport>> ExperimentRunner::run(const Experiment& experiment) const {
    Job job = trace_.job();
    job.options = experiment.options;
    job.plan.engine = job.plan.dumps.isEmpty() ? job.plan.engine : job.plan.compiler;
    const ScratchFolder folder;
    TRY(folder.check());
    const Trace trial =
        TRY(Trace::open(TRY(record(job, folder.filePath("trial.irscope"), {.stop = options_.stop})).file));
    return reportsOf(trial, /*runsTools=*/true, options_.stop);
}

} // namespace irscope
