#include "core/job/Target.h"

#include "core/support/NearestName.h"

#include <QRegularExpression>

namespace irscope {

std::span<const Vendor> vendors() {
    using enum protocol::ListingKind;
    static const std::vector<Vendor> table{
        {.name = "intel",
         .defaultDevice = "dg2",
         .otherDevices = {"pvc", "tgllp", "skl"},
         .architectures = {"intel", "spir64", "spir", "genx64", "genx32"},
         .listings = {{Isa, "xe"}, {Visa, "visa"}},
         .registerClasses = {"GRFs"}},
        {.name = "amdgpu",
         .defaultDevice = "gfx1100",
         .devicePrefix = "gfx",
         .otherDevices = {"gfx90a", "gfx942", "gfx950", "gfx1201", "gfx1250", "gfx1030", "gfx906", "gfx803"},
         .defaultTriple = "amdgcn-amd-amdhsa",
         .architectures = {"amdgcn"},
         .listings = {{Isa, "amdgpu"}},
         .registerClasses = {"VGPRs", "SGPRs", "AGPRs"},
         .hasScalarUnit = true},
        {.name = "nvptx",
         .defaultDevice = "sm_80",
         .devicePrefix = "sm_",
         .otherDevices = {"sm_89", "sm_90", "sm_90a", "sm_100a", "sm_120a", "sm_70", "sm_60"},
         .defaultTriple = "nvptx64-nvidia-cuda",
         .architectures = {"nvptx64", "nvptx"},
         .listings = {{Ptx, "ptx"}, {Sass, "sass"}},
         .registerClasses = {"registers", "uniform registers"}},
        {.name = "spirv",
         .defaultTriple = "spirv64-unknown-unknown",
         .architectures = {"spirv64", "spirv32", "spirv"},
         .listings = {{Spirv, "spirv"}}},
        {.name = "radv",
         .defaultDevice = "gfx1100",
         .architectures = {"radv"},
         .listings = {{Isa, "amdgpu"}},
         .registerClasses = {"VGPRs", "SGPRs"},
         .takesShaders = true},
        {.name = "anv",
         .defaultDevice = "dg2",
         .architectures = {"anv"},
         .listings = {{Isa, "gen"}},
         .registerClasses = {"GRFs"},
         .takesShaders = true},
    };
    return table;
}

const Vendor& intel() {
    return vendors().front();
}

const Vendor* vendorOf(const QString& architecture) {
    // A triple may carry a version, as in spirv64v1.3 and amdgpu9.42.
    const QString bare = architecture.startsWith("spirv")    ? "spirv"
                         : architecture.startsWith("amdgpu") ? "amdgcn"
                                                             : architecture;
    for (const Vendor& vendor : vendors())
        if (vendor.architectures.contains(bare))
            return &vendor;
    return nullptr;
}

QString Target::toString() const {
    if (vendor == nullptr)
        return {};
    return device.isEmpty() ? vendor->name : vendor->name + u':' + device;
}

QString Target::features() const {
    QStringList features;
    for (const QString& feature : device.split(u':').mid(1))
        features << feature.right(1) + feature.left(feature.size() - 1);
    return features.join(u',');
}

Result<Target> Target::parse(const QString& text) {
    const QString name = text.section(u':', 0, 0).trimmed().toLower();
    const QString device = text.section(u':', 1).trimmed();
    static const QRegularExpression targetId(R"(\A[^:]+(:(sramecc|xnack)[+-])+\z)");
    if (device.contains(u':') && (name != "amdgpu" || !device.contains(targetId)))
        return fail(
            "unknown target '" + text + "'",
            "Only AMD's devices take features: sramecc and xnack, as in amdgpu:gfx90a:sramecc+:xnack-.");
    QStringList names;
    QStringList examples;
    for (const Vendor& vendor : vendors()) {
        if (vendor.name == name && (device.isEmpty() || !vendor.defaultDevice.isEmpty()))
            return Target{.vendor = &vendor, .device = device};
        names << Target{.vendor = &vendor, .device = vendor.defaultDevice.isEmpty() ? "" : device}.toString();
        examples << Target{.vendor = &vendor, .device = vendor.defaultDevice}.toString();
    }
    // A device alone, such as gfx1100, is nearest to one of the examples.
    return fail("unknown target '" + text + "'",
                didYouMean(text, device.isEmpty() ? names + examples : names) + " Targets look like " +
                    examples.join(", ") + ".");
}

} // namespace irscope
