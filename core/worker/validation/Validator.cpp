// Runs the versions of a kernel on launch after launch. The first launches run on every version. Once that
// has taken long enough, a launch runs only on the last version, and on the others only if it differs there.
#include "core/worker/validation/Judge.h"
#include "core/worker/validation/Reference.h"
#include "core/worker/validation/Results.h"
#include "core/worker/validation/Tasks.h"

namespace irscope::worker::validation {
namespace {

using protocol::Mark;
using protocol::Verdict;

/// These are in the measure of `effortOf`, so that a verdict does not depend on the machine.
constexpr std::uint64_t kEffortOnAllVersions = 1'500'000;
constexpr std::uint64_t kMostEffortOfOneLaunch = 12'000'000;
constexpr std::uint64_t kUsualEffort = 4'000'000;
constexpr std::uint32_t kFewestLaunches = 4;
constexpr std::uint32_t kMostLaunches = 256;

class Validator {
public:
    Validator(const std::vector<Program>& versions, Channel& channel)
        : versions_(versions), channel_(channel), request_(channel.request().kernel),
          reference_(versions, channel), end_(versions.size()) {
        result_.marks.resize(versions.size());
        result_.reference = result_.culprit = result_.lastGood = reference_.index;
        result_.launch = reference_.first.launch;
    }

    protocol::KernelChecked validate() && {
        if (!reference_.first.isUsable()) {
            refuse(reference_.first);
            return std::move(result_);
        }
        result_.marks[reference_.index] = Mark::Same;
        check(reference_.first);
        for (std::uint32_t number = 1; wantsLaunch(number); ++number) {
            const std::optional<Case> further = reference_.launches->further(number);
            if (further && further->isUsable())
                check(*further);
            else if (further && !hasAlarm())
                undefinedInput_ = further;
        }
        if (undefinedInput_ && !hasAlarm())
            refuse(*undefinedInput_);
        finishMarks();
        return std::move(result_);
    }

private:
    bool hasAlarm() const { return end_ < versions_.size(); }
    std::uint64_t effort() const { return effort_ + reference_.launches->effort(); }

    bool wantsLaunch(std::uint32_t number) {
        const std::uint32_t seeds = request_.launch.seeds;
        const std::uint64_t percent =
            seeds != 0 ? 100ULL * number / seeds
                       : std::max<std::uint64_t>(100 * effort() / kUsualEffort, 100 * number / kMostLaunches);
        channel_.send(protocol::Progressed{
            .percent = static_cast<std::uint32_t>(std::min<std::uint64_t>(percent, 99))});
        channel_.flush();
        return reference_.launches->dependsOnSeed() && (!hasAlarm() || end_ > reference_.index + 1) &&
               (percent < 100 || (seeds == 0 && number < kFewestLaunches));
    }

    /// For a launch on which the reference cannot serve as one.
    void refuse(const Case& unusable) {
        const std::optional<Fault>& fault = unusable.expected.fault;
        result_.verdict =
            fault ? (fault->isUndefinedBehaviour() ? Verdict::UndefinedInput : Verdict::Unsupported)
            : unusable.written > 0 ? Verdict::UndefinedInput
                                   : Verdict::NothingWritten;
        result_.fault = fault;
        result_.difference.reset();
        result_.launch = unusable.launch;
        result_.culprit = reference_.index;
        result_.before.clear();
        if (fault && fault->isUndefinedBehaviour())
            result_.after =
                execute(versions_[reference_.index], reference_.signature->platform(), unusable.dispatch,
                        {.survivesFaults = true, .isReference = true, .watchedWorkItem = fault->workItem})
                    .watched;
    }

    void check(const Case& usable) {
        ++result_.launches;
        result_.workItems += usable.dispatch.workItems();
        result_.leftOut += usable.launch.leftOut.size();
        result_.elements += usable.written;
        result_.undefinedElements += usable.undefined;

        Judge judge(versions_[reference_.index], *reference_.signature, usable, request_.strictness);
        const std::uint64_t effortOnAll = effortOf(usable.expected) * (end_ - reference_.index);
        const bool isFirst = result_.launches == 1;
        if (isFirst || effort() + effortOnAll / 2 < kEffortOnAllVersions)
            scan(judge, usable, 1 + effortOnAll / kMostEffortOfOneLaunch);
        else if (const std::uint32_t last = lastRunnable(); last > reference_.index)
            if (const Finding finding = judge.judge(versions_[last]);
                finding.isAlarm() ||
                (finding.verdict == Verdict::MorePoison && result_.verdict == Verdict::Same))
                scan(judge, usable, 1);
        effort_ += judge.effort();
    }

    std::uint32_t lastRunnable() const {
        std::uint32_t last = end_ - 1;
        while (last > reference_.index && result_.marks[last] == Mark::NotChecked)
            --last;
        return last;
    }

    /// Runs every `stride`th version and the last. From a finding it goes back to the last good one, and on
    /// by ones.
    void scan(Judge& judge, const Case& usable, std::uint32_t stride) {
        std::uint32_t good = reference_.index;
        for (std::uint32_t index = good; index + 1 < end_;) {
            index = std::min(index + stride, end_ - 1);
            const Finding finding = judge.judge(versions_[index]);
            if (finding.verdict != Verdict::Same && stride > 1) {
                index = good;
                stride = 1;
                continue;
            }
            if (finding.verdict == Verdict::Unsupported) {
                if (finding.fault && std::ranges::count(result_.unsupported, finding.fault->message) == 0)
                    result_.unsupported.push_back(finding.fault->message);
                continue;
            }
            const bool isFirstWarning = finding.verdict == Verdict::MorePoison && !hasAlarm() &&
                                        (result_.verdict == Verdict::Same || index < result_.culprit);
            if (finding.isAlarm() || isFirstWarning)
                blame(judge, usable, finding, good, index);
            if (finding.isAlarm())
                end_ = index;
            result_.marks[index] = std::max(result_.marks[index], Mark::Same);
            good = index;
        }
    }

    void blame(const Judge& judge, const Case& usable, const Finding& finding, std::uint32_t good,
               std::uint32_t culprit) {
        result_.verdict = finding.verdict;
        result_.fault = finding.fault;
        result_.difference = finding.difference;
        if (result_.difference && result_.difference->workItem == kNobody)
            result_.difference->workItem = judge.writerOfStrayElement(versions_[culprit]);
        const std::uint32_t workItem = result_.fault
                                           ? result_.fault->workItem
                                           : result_.difference.value_or(protocol::Difference()).workItem;
        result_.launch = usable.launch;
        result_.lastGood = good;
        result_.culprit = culprit;
        result_.before = judge.watch(versions_[good], workItem);
        result_.after = judge.watch(versions_[culprit], workItem);
    }

    void finishMarks() {
        std::fill(result_.marks.begin() + end_, result_.marks.end(), Mark::NotChecked);
        if (hasAlarm() || result_.verdict == Verdict::MorePoison)
            result_.marks[result_.culprit] = hasAlarm() ? Mark::Different : Mark::MorePoison;
        else
            result_.lastGood = lastRunnable();
        // Nothing was compared if the reference is the only version that runs.
        if (result_.verdict == Verdict::Same && result_.lastGood == reference_.index &&
            !result_.unsupported.empty()) {
            result_.verdict = Verdict::Unsupported;
            result_.fault = Fault{.message = result_.unsupported.front()};
        }
    }

    const std::vector<Program>& versions_;
    Channel& channel_;
    const protocol::KernelRequest& request_;
    Reference reference_;
    std::uint32_t end_; ///< the first version that is known to be wrong
    std::optional<Case> undefinedInput_;
    std::uint64_t effort_ = 0;
    protocol::KernelChecked result_;
};

} // namespace

void validate(const std::vector<Program>& versions, Channel& channel) {
    channel.send(Validator(versions, channel).validate());
}

} // namespace irscope::worker::validation
