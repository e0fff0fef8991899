// Finds the device code in what compilers wrap it in: offload bundles and binaries, ELF files and fat
// binaries.
#pragma once

#include "core/support/Result.h"

#include <vector>

namespace irscope {

struct EmbeddedProgram {
    QString name; ///< such as "hip-amdgcn-amd-amdhsa--gfx90a"
    std::string bytes;
};

bool isContainer(std::string_view bytes);

/// Only LLVM IR and SPIR-V for devices, each once. What is damaged is left out.
std::vector<EmbeddedProgram> programsIn(std::string_view bytes);

} // namespace irscope
