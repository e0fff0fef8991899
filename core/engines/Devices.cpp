#include "core/engines/Devices.h"

#include "core/engines/Registry.h"

#include <ranges>

namespace irscope {

QString deviceNamedBy(const IrFacts& facts, const Vendor& vendor) {
    const QStringList named = facts.devicesOfKernels + facts.devices;
    if (vendor.devicePrefix.isEmpty() || facts.vendor() != &vendor)
        return {};
    if (named.empty())
        return facts.deviceOfTriple();
    for (const QString& device : named)
        if (device.startsWith(vendor.devicePrefix))
            return device;
    // Older devices have names such as "fiji", which only the compiler knows.
    QStringList known;
    const std::vector<const Engine*> engines = installedEngines();
    for (const Engine* engine : engines | std::views::reverse)
        if (known.empty() && !engine->toolFolder().isEmpty())
            known = engine->describe().value_or(EngineDescription()).targets.filter(vendor.name + u':');
    for (const QString& device : named)
        if (known.contains(Target{.vendor = &vendor, .device = device}.toString()))
            return device;
    return {};
}

void chooseDevice(Job& job, const IrFacts& facts) {
    const Vendor& vendor = *job.plan.target.vendor;
    const auto isOfVendor = [&](const QString& device) {
        return !vendor.devicePrefix.isEmpty() && device.startsWith(vendor.devicePrefix);
    };
    const Provenance& beside = job.input.provenance;
    QString& device = job.plan.target.device = deviceNamedBy(facts, vendor);
    if (device.isEmpty() && isOfVendor(beside.device)) {
        device = beside.device;
        job.plan.reason += "; device from " + beside.deviceFile;
    } else if (device.isEmpty() && !vendor.defaultDevice.isEmpty()) {
        const bool hasClue = isOfVendor(facts.leastDevice);
        device = hasClue ? facts.leastDevice : vendor.defaultDevice;
        job.plan.guessedDevice = true;
        job.plan.reason += "; the device is a guess" +
                           (hasClue ? ", from the intrinsic " + facts.demandingIntrinsic : QString());
    }
}

} // namespace irscope
