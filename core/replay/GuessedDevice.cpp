#include "core/replay/GuessedDevice.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"

#include <QDeadlineTimer>

namespace irscope {
namespace {

bool compiles(Job job, const std::stop_token& stop) {
    if (!engineOf(job).gatherHeaders(job, stop))
        return false;
    bool hasFailed = false;
    const auto onEvent = [&](protocol::Event&& event) {
        const auto* finished = std::get_if<protocol::StepFinished>(&event);
        hasFailed |= std::holds_alternative<protocol::Rejected>(event) ||
                     (finished != nullptr && protocol::isFailure(finished->status));
        return Result<>();
    };
    const Result<Ending> ending =
        engineOf(job).run(job, {.task = protocol::Task::Compile, .stop = stop}, {.onEvent = onEvent});
    return ending && ending->kind == Ending::Kind::Done && !hasFailed;
}

} // namespace

QString adviseOnGuessedDevice(const Job& job, double seconds, const std::stop_token& stop) {
    const QString advice = "Nothing named a device, so irscope guessed " + job.plan.target.toString() + ". ";
    JobOptions options = job.options;
    options.timeoutSeconds = std::min(options.timeoutSeconds, 20 + static_cast<int>(3 * seconds));
    const QDeadlineTimer deadline{std::chrono::seconds(options.timeoutSeconds)};
    QStringList tried;
    for (const QString& device : job.plan.target.vendor->otherDevices) {
        if (deadline.hasExpired() || stop.stop_requested())
            break;
        options.target = Target{.vendor = job.plan.target.vendor, .device = device}.toString();
        if (const Result<Job> other = planJob(job.input, options, stop); other && compiles(*other, stop))
            return advice + "The input compiles with --target " + options.target + u'.';
        if (!stop.stop_requested())
            tried << device;
    }
    return advice + (tried.empty() ? "" : "The input did not compile for " + tried.join(", ") + " either. ") +
           "Name yours with --target.";
}

} // namespace irscope
