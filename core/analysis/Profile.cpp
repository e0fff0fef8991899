#include "core/analysis/Profile.h"

#include "core/trace/StepNames.h"

namespace irscope {

std::vector<PassCost> profileOf(const Timeline& timeline, const QString& function, bool byName) {
    const QStringList labels = passLabels(timeline);
    std::vector<PassCost> costs;
    QHash<QString, std::size_t> indexOf;
    std::int64_t total = 0;
    for (int index = 1; index < timeline.stepCount(); ++index) {
        const Step& step = timeline.steps()[index];
        if (step.status == Status::Skipped || !timeline.concerns(index, function))
            continue;
        const QString& name = byName ? timeline.passOf(index).key() : labels[step.pass];
        if (!indexOf.contains(name)) {
            indexOf[name] = costs.size();
            costs.push_back({.pass = name, .slowestStep = index});
        }
        PassCost& cost = costs[indexOf[name]];
        ++cost.runs;
        cost.changes += timeline.changes(index, function) ? 1 : 0;
        cost.growth += timeline.deltaOf(index, function);
        cost.nanoseconds += step.nanoseconds;
        total += step.nanoseconds;
        if (step.nanoseconds > timeline.steps()[cost.slowestStep].nanoseconds)
            cost.slowestStep = index;
    }
    for (PassCost& cost : costs)
        cost.share = 100 * static_cast<double>(cost.nanoseconds) /
                     static_cast<double>(std::max<std::int64_t>(total, 1));
    std::ranges::stable_sort(costs, std::greater(), &PassCost::nanoseconds);
    return costs;
}

} // namespace irscope
