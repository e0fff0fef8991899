#include "core/engines/DeviceChoice.h"

#include "core/engines/Planner.h"
#include "core/engines/Sources.h"
#include "core/engines/StockTools.h"
#include "core/support/Text.h"

#include <QDeadlineTimer>

namespace irscope {
namespace {

/// The version that LLVM writes for the device when it is told none, such as 78; 0 if it does not say.
int lowestPtxVersion(const Job& job, const Limits& limits) {
    const protocol::Request request{.task = protocol::Task::Compile,
                                    .triple = job.triple.toStdString(),
                                    .device = job.target.device.toStdString(),
                                    .passes = ""};
    const Result<protocol::Listing> empty = findEngine(job.llvm).and_then(
        [&](const Engine& engine) { return ask<protocol::Listing>(engine, request, {}, limits); });
    return empty ? toQString(textAfter(empty->text, ".version ")).section(u'\n', 0, 0).remove(u'.').toInt()
                 : 0;
}

bool compiles(const Job& job, const std::stop_token& stop) {
    bool hasFailed = false;
    const auto onEvent = [&](protocol::Event&& event) {
        const auto* finished = std::get_if<protocol::StepFinished>(&event);
        hasFailed |= std::holds_alternative<protocol::Rejected>(event) ||
                     (finished != nullptr && protocol::isFailure(finished->status));
        return Result<>();
    };
    const Result<Ending> ending =
        produceEvents(job, {.stop = stop, .omission = protocol::Omission()}, {.onEvent = onEvent});
    return ending && ending->kind == Ending::Kind::Done && !hasFailed;
}

} // namespace

QString deviceNamedBy(const IrFacts& facts, const Vendor& vendor) {
    const QStringList named = facts.devicesOfKernels + facts.devices;
    if (vendor.devicePrefix.isEmpty() || named.empty() || vendorOf(facts.architecture()) != &vendor)
        return {};
    for (const QString& device : named)
        if (device.startsWith(vendor.devicePrefix))
            return device;
    // Older devices have names such as "fiji", which only the compiler knows.
    const std::vector<Engine> engines = installedEngines();
    const QStringList known =
        engines.empty() ? QStringList() : describe(engines.back()).value_or(EngineDescription()).targets;
    for (const QString& device : named)
        if (known.contains(Target{.vendor = &vendor, .device = device}.toString()))
            return device;
    return {};
}

void chooseDevice(Job& job, const IrFacts& facts) {
    const Vendor& vendor = *job.target.vendor;
    const QString named = deviceNamedBy(facts, vendor);
    job.target.device = named.isEmpty() ? vendor.defaultDevice : named;
    job.guessedDevice = named.isEmpty() && !vendor.defaultDevice.isEmpty();
    if (job.guessedDevice)
        job.reason += "; the device is a guess";
}

void describeDeviceToLlvm(Job& job, const IrFacts& facts, const Limits& limits) {
    const QString processor = job.target.processor();
    const bool isNamed = facts.devices.contains(processor);
    const bool isAnotherThanOfKernels =
        job.options.target.contains(u':') &&
        facts.devicesOfKernels.size() > facts.devicesOfKernels.count(processor);
    job.retargets = job.target.vendor->attributesOutrankDevice && !facts.devices.empty() &&
                    (!isNamed || isAnotherThanOfKernels);

    // Where no code is made, a guess would only write itself into the user's module.
    job.optimizerKnowsDevice = !processor.isEmpty() && job.input.format != Format::Mir && !needsIgcOpt(job) &&
                               (job.generatesCode() || !job.guessedDevice);
    job.features = job.target.features();

    // NVPTX ignores a function's features. A version that is too old for a newer device is left out.
    if (job.target.vendor->listings.front() == protocol::ListingKind::Ptx && facts.ptxVersion > 0 &&
        job.generatesCode() && !job.options.compilerOptions.contains("+ptx") &&
        (isNamed || facts.ptxVersion > lowestPtxVersion(job, limits)))
        job.features = QString("+ptx%1").arg(facts.ptxVersion);
}

QString adviseOnGuessedDevice(const Job& job, double seconds, const std::stop_token& stop) {
    const QString advice = "Nothing named a device, so irscope guessed " + job.target.toString() + ". ";
    JobOptions options = job.options;
    options.timeoutSeconds = std::min(options.timeoutSeconds, 20 + static_cast<int>(3 * seconds));
    const QDeadlineTimer deadline{std::chrono::seconds(options.timeoutSeconds)};
    QStringList tried;
    for (const QString& device : job.target.vendor->otherDevices) {
        if (deadline.hasExpired() || stop.stop_requested())
            break;
        options.target = Target{.vendor = job.target.vendor, .device = device}.toString();
        if (const Result<Job> other = planJob(job.input, options, stop); other && compiles(*other, stop))
            return advice + "The input compiles with --target " + options.target + u'.';
        if (!stop.stop_requested())
            tried << device;
    }
    return advice + (tried.empty() ? "" : "The input did not compile for " + tried.join(", ") + " either. ") +
           "Name yours with --target.";
}

} // namespace irscope
