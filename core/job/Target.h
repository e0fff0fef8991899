// What to compile for. Everything that depends on the vendor is a row of one table.
#pragma once

#include "core/protocol/Facts.h"
#include "core/support/Result.h"

#include <QStringList>

#include <span>

namespace irscope {

struct ListingFormat {
    protocol::ListingKind kind = protocol::ListingKind::Isa;
    QString dialect; ///< its id
};

struct Vendor {
    QString name;              ///< as in --target
    QString defaultDevice;     ///< empty if the vendor has no devices
    QString devicePrefix;      ///< with which the names of all its current devices start, if there is one
    QStringList otherDevices;  ///< one of each generation, to try where the default does not compile an input
    QString defaultTriple;     ///< for IR that has none of `architectures`
    QStringList architectures; ///< the triples whose IR this vendor takes as it is; its back end's first
    std::vector<ListingFormat> listings; ///< the final code first
    QStringList registerClasses;         ///< what it calls each `RegisterClass` that it has
    bool takesShaders = false;           ///< it is a Vulkan driver, and takes nothing else
    bool hasScalarUnit = false;          ///< values that are uniform go to scalar registers
};

std::span<const Vendor> vendors();
const Vendor& intel();

/// The vendor that IR of this architecture is meant for, if any.
const Vendor* vendorOf(const QString& architecture);

struct Target {
    const Vendor* vendor = nullptr; ///< none: the optimiser alone
    QString device;                 ///< AMD's may be a target id, such as gfx90a:xnack-

    /// The device without the features of a target id.
    QString processor() const { return device.section(u':', 0, 0); }
    /// Those features as LLVM spells them: "+sramecc,-xnack".
    QString features() const;

    bool isOf(const char* vendorName) const { return vendor != nullptr && vendor->name == vendorName; }

    bool takesShaders() const { return vendor != nullptr && vendor->takesShaders; }

    /// "amdgpu:gfx1100"; empty without a vendor.
    QString toString() const;

    /// Checks the vendor. Only its engine knows the devices.
    static Result<Target> parse(const QString& text);
};

} // namespace irscope
