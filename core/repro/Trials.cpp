#include "core/repro/Trials.h"

#include "core/assembly/Statistics.h"
#include "core/engines/Events.h"
#include "core/pressure/Pressure.h"
#include "core/replay/Recording.h"
#include "core/repro/Sameness.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QFile>

namespace irscope::repro {
namespace {

using Kind = Symptom::Kind;

Result<std::string> outputOf(const Trace& trial) {
    if (hasAssembly(trial))
        return TRY(listingOf(trial, listingKindsOf(trial.job()).front(), {})).text;
    return TRY(trial.artifact(kModuleArtifact, kLastModule)).value_or(Artifact()).text;
}

Result<bool> commandFails(const QString& command, const QString& file, const Limits& limits) {
    const Exit exit = TRY(runProgram({.program = "/bin/sh",
                                      .arguments = {"-c", withPlaceholderAsArgument(command), "sh", file},
                                      .limits = limits}));
    if (exit.kind == Exit::Kind::Cancelled)
        return fail("cancelled");
    if (exit.wasStopped())
        return fail("the test `" + command + "` was " + exit.describe(),
                    "Raise that limit, or mend the test.");
    if (exit.kind == Exit::Kind::Exited && (exit.code == 126 || exit.code == 127))
        return fail("the shell cannot run the test `" + command + '`',
                    "Check that its program exists, and can be executed.");
    return !exit.succeeded();
}

Result<QString> failureOf(const Trace& trace) {
    const std::optional<int> step = trace.timeline().failedStep();
    return step ? trace.timeline().passOf(*step).key() + u'\n' +
                      patternOf(toQString(TRY(trace.log(*step)).failure))
                : QString();
}

} // namespace

Result<Verdict> Trials::run(const protocol::Omission& omission) const {
    TRY(folder_.check());
    // Without some pass, a compiler may also never finish.
    Job job = run_.job();
    if (symptom_.kind != Kind::CompilerFails)
        job.options.timeoutSeconds =
            std::min(job.options.timeoutSeconds, 10 + static_cast<int>(3 * run_.run().seconds));
    const QString file = folder_.filePath("trial.irscope");
    QFile::remove(file);
    if (TRY(record(job, file, {.stop = stop_, .omission = omission})).outcome == Outcome::Cancelled)
        return fail("cancelled");
    return judge(TRY(Trace::open(file)));
}

Result<Verdict> Trials::judge(const Trace& trial) const {
    const QString failure = TRY(failureOf(trial));
    if (symptom_.kind == Kind::CompilerFails)
        return failure.isEmpty()                 ? Verdict::Passes
               : failure == TRY(failureOf(run_)) ? Verdict::Fails
                                                 : Verdict::Unfinished;
    const auto kernelsOf = [](const Trace& trace) {
        return trace.artifactNames(toString(ListingKind::Isa)).value_or(QStringList()).size();
    };
    if (!failure.isEmpty() || kernelsOf(trial) < kernelsOf(run_))
        return Verdict::Unfinished;
    return TRY(showsSymptom(trial)) ? Verdict::Fails : Verdict::Passes;
}

Result<bool> Trials::showsSymptom(const Trace& trial) const {
    if (symptom_.kind == Kind::PressureExceeds) {
        for (const Artifact& listing : TRY(listingsByKernel(trial, listingKindsOf(trial.job()).front())))
            if (TRY(Pressure::of(listing, trial.job()))->peak().front() > symptom_.limit)
                return true;
        return false;
    }
    if (symptom_.hasLimit()) {
        int count = 0;
        for (const KernelStatistics& kernel : TRY(statisticsOf(trial, /*usePtxas=*/false)))
            count += symptom_.kind == Kind::SpillsExceed ? kernel.spillInstructions : kernel.instructions;
        return count > symptom_.limit;
    }
    const std::string output = TRY(outputOf(trial));
    if (symptom_.kind != Kind::CommandFails)
        return contains(output, symptom_.text.toStdString()) == (symptom_.kind == Kind::Contains);
    const QString file = folder_.filePath(hasAssembly(trial) ? "output.s" : "output.ll");
    TRY(saveFile(file, output));
    return commandFails(symptom_.text, file, limitsOf(run_.job().options, stop_));
}

} // namespace irscope::repro
