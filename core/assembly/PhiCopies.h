// Finds the phis behind the moves that IGC emits at the end of a block.
//
// Those moves carry no mark of their own, so they seem to belong to the instruction before them. Release
// builds give variables no names either. So a move's phi is inferred from what it reads, and from what reads
// its result.
#pragma once

#include "core/assembly/EmittedCode.h"

namespace irscope {

/// For each move just before a branch, by its id: the line of the IR that it most likely stands for, or -1.
std::map<int, int> originsOfMovesBeforeBranches(const EmittedCode& code);

} // namespace irscope
