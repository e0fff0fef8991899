// What the text of an LLVM module says about the compiler that it is meant for.
#pragma once

#include <QString>
#include <QStringList>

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
    bool vectorKernels = false; ///< has !genx.kernels
    QString language;           ///< "HIP" or "CUDA", if clang has left that language's marks
    QString levelOfKernels;     ///< "O0", "Os" or "Oz", if their attributes tell
    bool contractsFloats = false;
    bool callsLibdevice = false;

    QString architecture() const { return triple.section(u'-', 0, 0); }

    /// The SPIR-V triple with pointers of the module's size.
    QString spirvTriple() const {
        return architecture() == "spir" || architecture().startsWith("spirv32") ? "spirv32-unknown-unknown"
                                                                                : "spirv64-unknown-unknown";
    }
};

IrFacts scanIr(std::string_view text);

} // namespace irscope
