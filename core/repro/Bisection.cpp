#include "core/repro/Bisection.h"

#include "core/assembly/Listings.h"
#include "core/engines/Registry.h"
#include "core/repro/PassPipeline.h"
#include "core/repro/Trials.h"
#include "core/trace/StepNames.h"

#include <set>

namespace irscope::repro {
namespace {

using Kind = Symptom::Kind;

/// Code that is not optimised at all may show a symptom for reasons of its own, as it does with spills. Then
/// this many cuts are probed for one at which it does not.
constexpr int kProbes = 16;

/// What a trial can leave out. For IGC that is one place of the pipeline. For LLVM it is all runs of a pass
/// after the cut, since what is left out there changes which places run, and so their numbers.
struct Omissible {
    protocol::Skip skip;
    QString label;
};

using Omitted = std::set<int>; ///< indices of what is omissible

class Bisector {
public:
    /// See `Engine::switchablePasses`.
    Bisector(const Trace& run, const Symptom& symptom, const BisectionOptions& options,
             std::optional<QStringList> switchable)
        : run_(run), symptom_(symptom), options_(options), switchable_(std::move(switchable)),
          trials_(run, symptom, options.replay.stop) {
        const QStringList labels = passLabels(timeline_);
        const bool needsCodeGenerator = capabilitiesOf(run.job()).needsCodeGenerator;
        for (int step = 0, ordinal = 0; step < timeline_.stepCount(); ++step) {
            const Pass& pass = timeline_.passOf(step);
            const std::size_t known = omissible_.size();
            if (pass.isOfPipeline() && (!needsCodeGenerator || pass.stageKind != StageKind::CodeGeneration) &&
                (!switchable_ || switchable_->contains(pass.key()))) {
                const int index = byPlaces_ && !switchable_ ? indexOf(pass.key(), pass.occurrence,
                                                                      labels[timeline_.steps()[step].pass])
                                                            : indexOf(pass.key(), 0, pass.key());
                if (!byPlaces_ || omissible_.size() > known)
                    candidates_.push_back({.step = step, .ordinal = ordinal, .omissible = index});
            }
            ordinal += pass.isInterlude() ? 0 : 1;
        }
        if (byPlaces_)
            return;
        // A trial may also meet passes that the run did not, as when a loop is no longer unrolled.
        const PassPipeline pipeline(compilerOf(run.job()).expandedPipeline(run.job(), options.replay.stop));
        for (const QString& pass : pipeline.passes())
            indexOf(pass.section(u'<', 0, 0), 0, pass.section(u'<', 0, 0));
        for (const Pass& pass : timeline_.passes())
            if (pass.isOfPipeline())
                indexOf(pass.key(), 0, pass.key());
    }

    Result<Bisection> run() {
        const int all = static_cast<int>(candidates_.size());
        if (!TRY(failsWith(all)))
            return answer({}, "There is nothing to find: the whole run does not show the symptom (" +
                                  symptom_.describe() + ").");
        // A trial may have to leave more passes in, and then what earlier trials said no longer holds.
        for (std::size_t known = SIZE_MAX; std::exchange(known, leftIn_.size()) != leftIn_.size();) {
            TRY(narrow(-1, all));
            for (int probe = kProbes - 1; failing_ == 0 && probe > 0; --probe)
                if (!TRY(failsWith(all * probe / kProbes)))
                    TRY(narrow(all * probe / kProbes, all));
            if (failing_ == 0 || (TRY(failsWith(failing_)) && !TRY(failsWith(passing_))))
                break;
        }
        if (failing_ == 0)
            return blamePassThatWasLeftIn();
        const Candidate& culprit = candidates_[failing_ - 1];
        const int step = byPlaces_ ? firstChangeBy(culprit.omissible) : culprit.step;
        QString summary =
            QString("Step %1, %2, is the first after which %3. That was checked with it and without it.")
                .arg(QString::number(step), describeStep(timeline_, step), symptom_.describe());
        if (TRY(attempt(0, {culprit.omissible})) == Verdict::Fails)
            summary += " Leaving out " + omissible_[culprit.omissible].label + " alone does not help.";
        return answer(step, summary);
    }

private:
    struct Candidate {
        int step;
        int ordinal; ///< among the steps that are passes, as a worker counts them
        int omissible;
    };

    int indexOf(const QString& pass, int occurrence, const QString& label) {
        const auto [entry, isNew] = indices_.try_emplace({pass, occurrence}, omissible_.size());
        if (isNew)
            omissible_.push_back(
                {.skip = {.pass = pass.toStdString(), .occurrence = static_cast<std::uint32_t>(occurrence)},
                 .label = label});
        return entry->second;
    }

    /// Leaves `passing_` and `failing_` next to each other.
    Result<> narrow(int passing, int failing) {
        passing_ = passing;
        failing_ = failing;
        while (failing_ - passing_ > 1) {
            const int middle = (passing_ + failing_) / 2;
            (TRY(failsWith(middle)) ? failing_ : passing_) = middle;
        }
        return {};
    }

    /// A whole pass stands for its first run that changed anything.
    int firstChangeBy(int omissible) const {
        const protocol::Skip& skip = omissible_[omissible].skip;
        std::optional<int> first;
        for (int step = 0; step < timeline_.stepCount(); ++step) {
            const Pass& pass = timeline_.passOf(step);
            if (pass.key().toStdString() != skip.pass ||
                (skip.occurrence != 0 && std::cmp_not_equal(pass.occurrence, skip.occurrence)))
                continue;
            if (timeline_.steps()[step].changed() || timeline_.steps()[step].failed())
                return step;
            first = first.value_or(step);
        }
        return first.value_or(0);
    }

    /// No cut has ruled out the passes that were left in. Those that can be left out alone are tried so.
    Result<Bisection> blamePassThatWasLeftIn() {
        for (const int pass : leftIn_)
            if (const int step = firstChangeBy(pass); step > 0 && TRY(attempt(0, {pass})) == Verdict::Passes)
                return answer(
                    step, QString("Leaving out %1 alone ends the symptom (%2). Its first change is step %3.")
                              .arg(omissible_[pass].label, symptom_.describe(), QString::number(step)));
        return answer({}, "No optional step is to blame: " + symptom_.describe() +
                              " even with all of them left out.");
    }

    /// A trial that lacked many passes and did not finish shows nothing about any one of them. So a pass
    /// counts as required only if the compiler fails without that one alone.
    Result<Bisection> answer(std::optional<int> step, QString summary) {
        QStringList required;
        QStringList others;
        for (const int pass : leftIn_)
            (TRY(attempt(0, {pass})) == Verdict::Unfinished ? required : others) << omissible_[pass].label;
        if (!others.empty())
            summary += " The trials kept " + others.join(", ") +
                       ": the compiler can do without each alone, but not together with the rest.";
        if (switchable_)
            summary += QString(" This build of the compiler has switches for only %1 of the run's passes.")
                           .arg(omissible_.size());
        return Bisection{.step = step, .summary = summary, .required = required, .trials = trialCount_};
    }

    /// With the first `count` candidates, and whatever else the compiler needs.
    Result<bool> failsWith(int count) {
        std::vector<int> later;
        if (std::cmp_less(count, candidates_.size()))
            for (int index = byPlaces_ ? candidates_[count].omissible : 0; index < std::ssize(omissible_);
                 ++index)
                if (!leftIn_.contains(index))
                    later.push_back(index);
        Omitted leftOut;
        std::optional<Verdict> verdict;
        TRY(leaveOutWhatCanBe(count, later, leftOut, verdict));
        if (!verdict)
            verdict = TRY(attempt(count, leftOut));
        if (verdict == Verdict::Unfinished)
            return fail("the compiler does not finish even with all its passes",
                        "Bisect with no test to find what makes it fail.");
        return verdict == Verdict::Fails;
    }

    /// Halves the group until it finds the passes that have to stay. `verdict` is that of `leftOut`.
    Result<> leaveOutWhatCanBe(int count, std::span<const int> group, Omitted& leftOut,
                               std::optional<Verdict>& verdict) {
        if (group.empty())
            return {};
        Omitted more = leftOut;
        more.insert(group.begin(), group.end());
        if (const Verdict own = TRY(attempt(count, more)); own != Verdict::Unfinished) {
            leftOut = std::move(more);
            verdict = own;
        } else if (group.size() == 1) {
            leftIn_.insert(group.front());
        } else {
            // IGC's passes need what earlier ones do, so the later ones go first. LLVM's code generator needs
            // some of its own to cope with IR that is not optimised, so there the optimiser's go first.
            std::array halves{group.first(group.size() / 2), group.subspan(group.size() / 2)};
            TRY(leaveOutWhatCanBe(count, halves[byPlaces_ ? 1 : 0], leftOut, verdict));
            TRY(leaveOutWhatCanBe(count, halves[byPlaces_ ? 0 : 1], leftOut, verdict));
        }
        return {};
    }

    Result<Verdict> attempt(int count, const Omitted& leftOut) {
        protocol::Omission omission;
        for (const int index : leftOut)
            omission.passes.push_back(omissible_[index].skip);
        if (!byPlaces_ && !leftOut.empty())
            omission.fromStep = candidates_[count].ordinal;
        const std::pair key(omission.fromStep, leftOut);
        if (const auto known = verdicts_.find(key); known != verdicts_.end())
            return known->second;
        options_.onActivity(QString("Trial %1: %2 candidates left, %3 passes left in")
                                .arg(++trialCount_)
                                .arg(std::max(failing_ - passing_, 1))
                                .arg(leftIn_.size()));
        const Verdict verdict = TRY(trials_.run(omission));
        return verdicts_[key] = verdict;
    }

    const Trace& run_;
    const Symptom& symptom_;
    const BisectionOptions& options_;
    const Timeline& timeline_ = run_.timeline();
    bool byPlaces_ = capabilitiesOf(run_.job()).skipsAnyPass;
    std::optional<QStringList> switchable_;
    Trials trials_;
    std::vector<Omissible> omissible_;
    std::map<std::pair<QString, int>, int> indices_; ///< by name and occurrence
    std::vector<Candidate> candidates_;
    Omitted leftIn_; ///< without these, some trial did not finish
    std::map<std::pair<std::uint32_t, Omitted>, Verdict> verdicts_;
    int passing_ = 0; ///< how many candidates are known to be too few for the symptom
    int failing_ = 0; ///< and how many to be enough
    int trialCount_ = 0;
};

} // namespace

QString Symptom::describe() const {
    switch (kind) {
    case Kind::CommandFails: return "the test fails";
    case Kind::Contains: return "the output contains '" + text + u'\'';
    case Kind::Lacks: return "the output lacks '" + text + u'\'';
    case Kind::SpillsExceed: return QString("the assembly has more than %1 spill instructions").arg(limit);
    case Kind::InstructionsExceed: return QString("the assembly has more than %1 instructions").arg(limit);
    case Kind::PressureExceeds:
        return QString("the assembly has more than %1 vector registers live at once").arg(limit);
    case Kind::CompilerFails: return "the compiler fails";
    }
    return {};
}

Result<Bisection> bisect(const Trace& run, const Symptom& symptom, const BisectionOptions& options) {
    TRY(options.replay.permit.check(run, "bisecting runs the compiler"));
    if (!capabilitiesOf(run.job()).leavesOutPasses)
        return fail("dumps and logs cannot be bisected",
                    "Compile their input again: `irscope run --live`, or Run.");
    if (run.run().outcome != Outcome::Succeeded && run.run().outcome != Outcome::Failed)
        return fail("the run is not complete", "Record it to its end.");
    if ((symptom.kind == Kind::CompilerFails) != run.timeline().failedStep().has_value())
        return symptom.kind == Kind::CompilerFails
                   ? fail("the compiler does not fail, so there has to be a test",
                          "Give one, such as --test COMMAND or --contains TEXT.")
                   : fail("the compiler fails, so there is no output to test",
                          "Bisect with no test to find what makes it fail.");
    if (symptom.hasLimit() && !hasAssembly(run))
        return fail(explainMissingAssembly(run));
    return Bisector(run.asRecorded(), symptom, options,
                    TRY(engineOf(run.job()).switchablePasses(run.job(), options.replay.stop)))
        .run();
}

} // namespace irscope::repro
