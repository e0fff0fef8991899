#include "core/trace/PipelineOrder.h"

#include <map>

namespace irscope {
namespace {

constexpr int kNoPass = -1;

/// The pass of the first step from `step` on that is no interlude.
int nextPass(const Timeline& timeline, int step) {
    while (step < timeline.stepCount() && timeline.passOf(step).isInterlude())
        ++step;
    return step < timeline.stepCount() ? timeline.steps()[step].pass : kNoPass;
}

/// Sorts the passes, from what follows what on each function.
class PassSorter {
public:
    explicit PassSorter(const Timeline& timeline)
        : timeline_(timeline), ranks_(timeline.passes().size(), -1) {
        for (int step = 0, previous = -1; step < timeline.stepCount(); ++step)
            if (!timeline.passOf(step).isInterlude())
                add(step, std::exchange(previous, step));
    }

    std::vector<int> sorted;

private:
    struct Progress {
        int lastPass = kNoPass;
        std::vector<bool> hasRun;
    };

    void add(int step, int previous) {
        const int pass = timeline_.steps()[step].pass;
        const QStringList& functions = timeline_.unitOf(step).functions;
        if (ranks_[pass] < 0) {
            // On the same function the pipeline goes on. On another, a new manager has started.
            const bool goesOn = previous >= 0 && std::ranges::any_of(functions, [&](const QString& function) {
                                    return timeline_.unitOf(previous).functions.contains(function);
                                });
            putAfter(goesOn ? ranks_[timeline_.steps()[previous].pass] : static_cast<int>(sorted.size()) - 1,
                     pass);
        }
        // A pass may have been put before others that its first function did not need. A loop pass gives no
        // such evidence, because its manager starts over for each loop.
        for (const QString& function : functions) {
            Progress& progress = progress_[function];
            progress.hasRun.resize(ranks_.size());
            if (!progress.hasRun[pass] && timeline_.passOf(step).unitKind != UnitKind::Loop &&
                progress.lastPass != kNoPass && ranks_[pass] < ranks_[progress.lastPass]) {
                sorted.erase(sorted.begin() + ranks_[pass]);
                putAfter(ranks_[progress.lastPass] - 1, pass);
            }
            progress.hasRun[pass] = true;
            progress.lastPass = pass;
        }
    }

    void putAfter(int rank, int pass) {
        const int firstMoved = ranks_[pass] >= 0 ? ranks_[pass] : rank + 1;
        sorted.insert(sorted.begin() + (rank + 1), pass);
        for (int each = firstMoved; each < std::ssize(sorted); ++each)
            ranks_[sorted[each]] = each;
    }

    const Timeline& timeline_;
    std::vector<int> ranks_;
    QHash<QString, Progress> progress_;
};

} // namespace

PipelineOrder::PipelineOrder(const Timeline& timeline) : positionOfPass_(timeline.passes().size(), -1) {
    std::map<int, std::vector<int>> interludesBefore;
    for (int step = 0; step < timeline.stepCount(); ++step)
        if (timeline.passOf(step).isInterlude())
            interludesBefore[nextPass(timeline, step)].push_back(step);

    const auto addPosition = [&](int pass) {
        if (positionOfPass_[pass] < 0) {
            positionOfPass_[pass] = positionCount_;
            passes_.push_back(pass);
        }
        return positionCount_++;
    };
    const auto addInterludesBefore = [&](int pass) {
        std::map<int, int> positions;
        for (const int step : interludesBefore[pass]) {
            const int interlude = timeline.steps()[step].pass;
            if (!positions.contains(interlude))
                positions[interlude] = addPosition(interlude);
            positionOfInterlude_[step] = positions[interlude];
        }
    };
    const PassSorter sorter(timeline);
    for (const int pass : sorter.sorted) {
        addInterludesBefore(pass);
        addPosition(pass);
    }
    addInterludesBefore(kNoPass);
}

int PipelineOrder::positionOf(const Timeline& timeline, int step) const {
    const std::size_t pass = timeline.steps()[step].pass;
    const bool isKnown = pass < positionOfPass_.size() && positionOfPass_[pass] >= 0;
    return positionOfInterlude_.value(step, isKnown ? positionOfPass_[pass] : positionCount_);
}

std::vector<int> stepsAtPositionOf(const Timeline& timeline, int step) {
    const bool isInterlude = timeline.passOf(step).isInterlude();
    std::vector<int> steps;
    for (int other = 0; other < timeline.stepCount(); ++other)
        if (timeline.steps()[other].pass == timeline.steps()[step].pass &&
            (!isInterlude || nextPass(timeline, other) == nextPass(timeline, step)))
            steps.push_back(other);
    return steps;
}

} // namespace irscope
