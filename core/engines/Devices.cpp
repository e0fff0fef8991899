#include "core/engines/Devices.h"

#include "core/engines/Registry.h"

#include <ranges>

namespace irscope {

QString deviceNamedBy(const IrFacts& facts, const Vendor& vendor) {
    const QStringList named = facts.devicesOfKernels + facts.devices;
    if (vendor.devicePrefix.isEmpty() || named.empty() || vendorOf(facts.architecture()) != &vendor)
        return {};
    for (const QString& device : named)
        if (device.startsWith(vendor.devicePrefix))
            return device;
    // Older devices have names such as "fiji", which only the compiler knows.
    QStringList known;
    const std::vector<const Engine*> engines = installedEngines();
    for (const Engine* engine : engines | std::views::reverse)
        if (known.empty())
            known = engine->describe().value_or(EngineDescription()).targets;
    for (const QString& device : named)
        if (known.contains(Target{.vendor = &vendor, .device = device}.toString()))
            return device;
    return {};
}

void chooseDevice(Job& job, const IrFacts& facts) {
    const Vendor& vendor = *job.plan.target.vendor;
    const QString named = deviceNamedBy(facts, vendor);
    job.plan.target.device = named.isEmpty() ? vendor.defaultDevice : named;
    job.plan.guessedDevice = named.isEmpty() && !vendor.defaultDevice.isEmpty();
    if (job.plan.guessedDevice)
        job.plan.reason += "; the device is a guess";
}

} // namespace irscope
