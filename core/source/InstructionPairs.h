// Pairs the instructions of a function with those of the same function compiled with debug info.
#pragma once

#include "core/diff/Excerpt.h"
#include "core/diff/LineMatcher.h"

namespace irscope {

struct InstructionPairs {
    std::vector<Match> lines;
    /// Both have the same instructions with the same operands, in the same order, whatever their values are
    /// called. If not, `lines` has those that read alike.
    bool identical = false;
};

InstructionPairs pairInstructions(Excerpt plain, Excerpt located);

/// False for a label, and for a line that is only there for a debugger.
bool isRealInstruction(std::string_view line);

} // namespace irscope
