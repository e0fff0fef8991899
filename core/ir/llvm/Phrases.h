// Finds the phrases of a line of LLVM's IR or machine code that rarely matter.
#pragma once

#include "core/ir/Dialect.h"

namespace irscope {

/// Alignment, the attributes of parameters, attachments, and runs of fast-math flags.
Edits minorPhrasesInIr(Cursor line);

/// Also implicit operands that repeat, the class of a register where it is used, and the like.
Edits minorPhrasesInMir(Cursor line, const Dialect::Repeats& repeats);

} // namespace irscope
