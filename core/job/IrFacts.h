// What the text of an LLVM module says about the compiler that it is meant for.
#pragma once

#include "core/job/Target.h"

#include <string_view>

namespace irscope {

struct IrFacts {
    QString triple;
    QStringList devices;          ///< the "target-cpu" attributes, without repeats
    QStringList devicesOfKernels; ///< those of the functions that have a kernel's calling convention
    int ptxVersion = 0;           ///< the highest in the "target-features" attributes, such as 88
    bool typedPointers = false;
    bool opaquePointers = false;
    bool igcMetadata = false;
    bool vectorKernels = false; ///< has !genx.kernels, or the attribute "VCFunction"
    QString language;           ///< "HIP" or "CUDA", if clang has left that language's marks
    QString levelOfKernels;     ///< "O0", "Os" or "Oz", if their attributes tell
    bool contractsFloats = false;
    bool callsLibdevice = false;

    bool hasShortPointers = false; ///< as NVPTX's to shared memory can be
    bool isNewSpirv = false;       ///< too new for the SPIRV-Tools in irscope

    /// For a module with no triple: the one that it is meant for, and what shows that.
    QString impliedTriple;
    QString evidence;
    /// For such a module: the first device that has all its intrinsics, and the one that needs it.
    QString leastDevice;
    QString demandingIntrinsic;
    int leastPtxVersion = 0;

    /// That of its triple, else the one that it implies.
    const Vendor* vendor() const {
        return vendorOf((impliedTriple.isEmpty() ? triple : impliedTriple).section(u'-', 0, 0));
    }
    /// From LLVM 23 on, AMD's triple may name the device, as `amdgpu9.42` does gfx942.
    QString deviceOfTriple() const;
    QString architecture() const { return triple.section(u'-', 0, 0); }

    /// The SPIR-V triple with pointers of the module's size.
    QString spirvTriple() const {
        return architecture() == "spir" || architecture().startsWith("spirv32") ? "spirv32-unknown-unknown"
                                                                                : "spirv64-unknown-unknown";
    }
};

IrFacts scanIr(std::string_view text);

/// What PTX or AMD's assembly says of itself.
struct ListingHeader {
    QString device;
    int ptxVersion = 0;
};

ListingHeader headerOfListing(std::string_view listing);

} // namespace irscope
