#include "core/validate/ModulePair.h"

#include "core/engines/Planner.h"
#include "core/replay/Recording.h"

#include <QFile>

namespace irscope::validate {
namespace {

/// Each group size gets this many work-items, over all its seeds, to meet the input that goes wrong.
constexpr std::uint32_t kWorkItemsToTry = 256;

/// The worker then makes each buffer as large as the kernel needs it.
Launch withOpenCounts(Launch launch) {
    for (protocol::Argument& argument : launch.arguments)
        if (argument.offset == 0 && argument.fill != protocol::Fill::Bytes)
            argument.count = 0;
    return launch;
}

/// From the fewest work-items to the most.
std::vector<Launch> smallerLaunchesThan(const Validation& found) {
    const Launch& whole = found.checked.launch;
    const auto itemsOfGroup = static_cast<std::uint32_t>(productOf(whole.groupSize));
    std::vector<Launch> launches;
    const auto addGroupOf = [&](std::uint32_t size) {
        Launch& launch = launches.emplace_back(withOpenCounts(whole));
        launch.groups = {1, 1, 1};
        launch.groupSize = {size, 1, 1};
        launch.seeds = std::max(kWorkItemsToTry / size, 1U);
        launch.leftOut.clear();
    };
    const auto addWithOnly = [&](std::uint32_t first, std::uint32_t count) {
        Launch& launch = launches.emplace_back(withOpenCounts(whole));
        launch.seeds = 1;
        launch.leftOut.clear();
        for (std::uint32_t each = 0; each < productOf(whole.groups) * itemsOfGroup; ++each)
            if (each - first >= count || std::ranges::binary_search(whole.leftOut, each))
                launch.leftOut.push_back(each);
    };
    const protocol::KernelChecked& checked = found.checked;
    const std::uint32_t workItem = checked.fault
                                       ? checked.fault->workItem
                                       : checked.difference.value_or(protocol::Difference()).workItem;
    addGroupOf(1);
    addWithOnly(workItem, 1);
    for (std::uint32_t size = 2; size < itemsOfGroup; size *= 2)
        addGroupOf(size);
    addWithOnly(workItem / itemsOfGroup * itemsOfGroup, itemsOfGroup);
    return launches;
}

} // namespace

Result<Trace> ModulePair::import(const std::string& before, const std::string& after,
                                 const std::stop_token& stop) {
    TRY(folder_.check());
    QFile::remove(folder_.filePath(QString::number(count_)));
    const QString path = folder_.filePath(QString::number(++count_));
    Input log{.path = "pair.log",
              .format = Format::Log,
              .bytes = std::string(kHeadingBefore) + '\n' + before + '\n' + kHeadingAfter + '\n' + after};
    TRY(record(TRY(planJob(std::move(log), {}, stop)), path, {.stop = stop}));
    return Trace::open(path);
}

Result<Validation> withSmallestLaunch(const Trace& pair, const Options& options) {
    Options trial = options;
    trial.launch.seeds = 1;
    Validation found = TRY(validateKernel(pair, trial));
    if (!found.isAlarm())
        return found;
    for (Launch& launch : smallerLaunchesThan(found)) {
        trial.launch = std::move(launch);
        // A kernel that requires a size refuses the others.
        if (Result<Validation> smaller = validateKernel(pair, trial);
            smaller && smaller->verdict() == found.verdict())
            return smaller;
    }
    return found;
}

} // namespace irscope::validate
