// What the words of an instruction mean, in IR and in machine code.
#pragma once

#include "core/ir/Tokenizer.h"

namespace irscope {

/// What the code generator notes about liveness as it goes, which is no change of the instruction.
bool isLivenessFlag(std::string_view word);

/// Of a direct call in IR, the callee with its `@`. Empty if the line has none.
std::string_view opcodeIn(std::string_view line, const std::vector<Token>& tokens, Dialect dialect);

} // namespace irscope
