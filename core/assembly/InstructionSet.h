// Which assembly language a listing is in, and the parts of an instruction in each.
#pragma once

#include "core/assembly/Listings.h"

namespace irscope {

enum class InstructionSet : std::uint8_t {
    Amdgpu,
    Xe,     ///< with registers of 32 bytes
    XeWide, ///< with registers of 64 bytes, as on Xe-HPC and from Xe2 on
    Visa,
    Ptx,
    Spirv,
};

InstructionSet instructionSetOf(const Artifact& listing, const Job& job);

/// Views of one line of a listing.
struct InstructionParts {
    std::string_view prefix; ///< a predicate, as in "(W&f0.0) mov" and "@%p1 bra", or SPIR-V's "%5 ="
    std::string_view opcode; ///< empty if the line is no instruction
    std::string_view operands;
};

InstructionParts partsOf(std::string_view line);

} // namespace irscope
