#include "core/repro/Bisection.h"

#include "core/Files.h"
#include "core/ScratchFolder.h"
#include "core/Text.h"
#include "core/assembly/Statistics.h"
#include "core/engine/Consent.h"
#include "core/engine/Recording.h"
#include "core/engine/Worker.h"
#include "core/repro/Sameness.h"
#include "core/trace/StepNames.h"

#include <QDir>

#include <set>

namespace irscope::repro {
namespace {

using Kind = Symptom::Kind;
using Places = std::set<int>; ///< indices of the run's passes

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

class Bisector {
public:
    Bisector(const Trace& run, const Symptom& symptom, const BisectionOptions& options)
        : run_(run), symptom_(symptom), options_(options) {
        Places seen;
        for (int step = 0, ordinal = 0; step < timeline_.stepCount(); ++step) {
            const Pass& pass = timeline_.passOf(step);
            if (pass.isInterlude())
                continue;
            if (pass.isOfPipeline() && (!byPasses_ || seen.insert(placeOf(step)).second))
                candidates_.push_back({.step = step, .ordinal = ordinal});
            ++ordinal;
        }
    }

    Result<Bisection> run() {
        const int all = static_cast<int>(candidates_.size());
        if (!TRY(failsWith(all)))
            return answer({}, "There is nothing to find: it is not so that " + symptom_.describe() +
                                  " after the whole run.");
        // A trial may find more passes to be required, and then what earlier trials said no longer holds.
        for (std::size_t known = SIZE_MAX; std::exchange(known, required_.size()) != required_.size();) {
            passing_ = -1;
            failing_ = all;
            while (failing_ - passing_ > 1) {
                const int middle = (passing_ + failing_) / 2;
                (TRY(failsWith(middle)) ? failing_ : passing_) = middle;
            }
            if (failing_ == 0 || (TRY(failsWith(failing_)) && !TRY(failsWith(passing_))))
                break;
        }
        if (failing_ == 0)
            return answer({}, "No optional step is to blame: " + symptom_.describe() +
                                  " even with all of them left out.");
        const int step = culprit(candidates_[failing_ - 1].step);
        return answer(
            step,
            QString("Step %1, %2, is the first after which %3. That was checked with it and without it.")
                .arg(QString::number(step), describeStep(timeline_, step), symptom_.describe()));
    }

private:
    struct Candidate {
        int step;
        int ordinal; ///< among the steps that are passes, as a worker counts them
    };

    enum class Verdict : std::uint8_t { Passes, Fails, Unfinished };

    int placeOf(int step) const { return timeline_.steps()[step].pass; }

    /// A whole pass stands for its first run that changed anything.
    int culprit(int first) const {
        for (int step = first; byPasses_ && step < timeline_.stepCount(); ++step)
            if (placeOf(step) == placeOf(first) &&
                (timeline_.steps()[step].changed() || timeline_.steps()[step].failed()))
                return step;
        return first;
    }

    Bisection answer(std::optional<int> step, const QString& summary) const {
        Bisection bisection{.step = step, .summary = summary, .trials = trials_};
        const QStringList labels = passLabels(timeline_);
        for (const int place : required_)
            bisection.required << labels[place];
        return bisection;
    }

    /// With the first `count` candidates, and whatever else the compiler needs.
    Result<bool> failsWith(int count) {
        std::vector<int> later;
        for (const Candidate& candidate : std::span(candidates_).subspan(count))
            if (const int place = placeOf(candidate.step);
                !required_.contains(place) && std::ranges::find(later, place) == later.end())
                later.push_back(place);
        Places leftOut;
        std::optional<Verdict> verdict;
        TRY(leaveOutWhatCanBe(count, later, leftOut, verdict));
        if (!verdict)
            verdict = TRY(attempt(count, leftOut));
        if (verdict == Verdict::Unfinished)
            return fail("the compiler does not finish even with all its passes",
                        "Bisect with no test to find what makes it fail.");
        return verdict == Verdict::Fails;
    }

    /// Halves the group until it finds the passes that are required. `verdict` is that of `leftOut`.
    Result<> leaveOutWhatCanBe(int count, std::span<const int> group, Places& leftOut,
                               std::optional<Verdict>& verdict) {
        if (group.empty())
            return {};
        Places more = leftOut;
        more.insert(group.begin(), group.end());
        if (const Verdict own = TRY(attempt(count, more)); own != Verdict::Unfinished) {
            leftOut = std::move(more);
            verdict = own;
        } else if (group.size() == 1) {
            required_.insert(group.front());
        } else {
            TRY(leaveOutWhatCanBe(count, group.subspan(group.size() / 2), leftOut, verdict));
            TRY(leaveOutWhatCanBe(count, group.first(group.size() / 2), leftOut, verdict));
        }
        return {};
    }

    Result<Verdict> attempt(int count, const Places& leftOut) {
        const auto key = std::pair(byPasses_ || leftOut.empty() ? 0 : count, leftOut);
        if (const auto known = verdicts_.find(key); known != verdicts_.end())
            return known->second;
        options_.onActivity(QString("Trial %1: %2 candidates left, %3 passes found to be required")
                                .arg(++trials_)
                                .arg(std::max(failing_ - passing_, 1))
                                .arg(required_.size()));

        protocol::Omission omission;
        for (const int place : leftOut)
            omission.passes.push_back(
                {.pass = timeline_.passes()[place].key().toStdString(),
                 .occurrence = static_cast<std::uint32_t>(timeline_.passes()[place].occurrence)});
        if (!byPasses_ && !leftOut.empty())
            omission.fromStep = candidates_[count].ordinal;
        // Without some pass, a compiler may also never finish.
        Job job = run_.job();
        if (symptom_.kind != Kind::CompilerFails)
            job.options.timeoutSeconds = 3 + static_cast<int>(3 * run_.run().seconds);
        const QString file = folder_.filePath("trial.irscope");
        QFile::remove(file);
        if (TRY(record(job, file, {.stop = options_.replay.stop, .omission = omission})).outcome ==
            Outcome::Cancelled)
            return fail("cancelled");
        return verdicts_[key] = TRY(judge(TRY(Trace::open(file))));
    }

    static Result<QString> failureOf(const Trace& trace) {
        const std::optional<int> step = trace.timeline().failedStep();
        return step ? trace.timeline().passOf(*step).key() + u'\n' +
                          patternOf(toQString(TRY(trace.log(*step)).failure))
                    : QString();
    }

    Result<Verdict> judge(const Trace& trial) const {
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
        return TRY(shows(trial)) ? Verdict::Fails : Verdict::Passes;
    }

    Result<bool> shows(const Trace& trial) const {
        if (symptom_.kind == Kind::SpillsExceed || symptom_.kind == Kind::InstructionsExceed) {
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
        return commandFails(symptom_.text, file, limitsOf(run_.job().options, options_.replay.stop));
    }

    const Trace& run_;
    const Symptom& symptom_;
    const BisectionOptions& options_;
    const Timeline& timeline_ = run_.timeline();
    bool byPasses_ = run_.job().target.usesIgc();
    ScratchFolder folder_;
    std::vector<Candidate> candidates_;
    Places required_;
    std::map<std::pair<int, Places>, Verdict> verdicts_;
    int passing_ = 0; ///< how many candidates are known to be too few for the symptom
    int failing_ = 0; ///< and how many to be enough
    int trials_ = 0;
};

} // namespace

QString Symptom::describe() const {
    switch (kind) {
    case Kind::CommandFails: return "the test fails";
    case Kind::Contains: return "the output contains '" + text + u'\'';
    case Kind::Lacks: return "the output lacks '" + text + u'\'';
    case Kind::SpillsExceed: return QString("the assembly has more than %1 spill instructions").arg(limit);
    case Kind::InstructionsExceed: return QString("the assembly has more than %1 instructions").arg(limit);
    case Kind::CompilerFails: return "the compiler fails";
    }
    return {};
}

Result<Bisection> bisect(const Trace& run, const Symptom& symptom, const BisectionOptions& options) {
    if (!options.replay.trusted && !mayReplayUnasked(run))
        return fail("bisecting runs the compiler, but " + describeRisk(run.job()),
                    "If you trust it, add --trust.");
    if (run.job().origin != Origin::Worker)
        return fail("dumps and logs cannot be bisected",
                    "Compile the input with a hosted compiler: `irscope run --live`, or Run.");
    if (run.run().outcome != Outcome::Succeeded && run.run().outcome != Outcome::Failed)
        return fail("the run is not complete", "Record it to its end.");
    if ((symptom.kind == Kind::CompilerFails) != run.timeline().failedStep().has_value())
        return symptom.kind == Kind::CompilerFails
                   ? fail("the compiler does not fail, so there has to be a test",
                          "Give one, such as --test COMMAND or --contains TEXT.")
                   : fail("the compiler fails, so there is no output to test",
                          "Bisect with no test to find what makes it fail.");
    if ((symptom.kind == Kind::SpillsExceed || symptom.kind == Kind::InstructionsExceed) && !hasAssembly(run))
        return fail(explainMissingAssembly(run));
    return Bisector(run, symptom, options).run();
}

} // namespace irscope::repro
