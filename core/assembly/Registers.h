// The registers that the instructions of a listing name, and whether they read or write them.
#pragma once

#include "core/assembly/InstructionSet.h"
#include "core/diff/Diff.h"

#include <stop_token>

namespace irscope {

struct RegisterOperand {
    int line = 0;
    Span span;
    QString file; ///< "v" for AMD's vector registers; the whole name where registers cannot overlap
    /// The part of the file that it covers, in units that depend on the file.
    int begin = 0;
    int end = 1;
    bool reads = true;
    bool writes = false;

    bool overlaps(const RegisterOperand& other) const {
        return file == other.file && begin < other.end && other.begin < end;
    }
};

/// Only those that the line spells out: implicit ones, such as AMD's `exec` and `scc`, are not among them.
/// vISA has variables and no registers, so it gives none.
std::vector<RegisterOperand> registersIn(std::string_view line, InstructionSet set);

/// All operands of the listing that overlap `wanted`, as `v[4:7]` overlaps `v5`.
std::vector<RegisterOperand> accessesTo(const RegisterOperand& wanted, std::string_view listing,
                                        InstructionSet set, const std::stop_token& stop = {});

} // namespace irscope
