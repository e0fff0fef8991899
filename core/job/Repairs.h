// Makes LLVM IR readable that LLVM would refuse as it is. The text as it was becomes the input's ancestor, so
// each repair is a step. Lines keep their numbers.
#pragma once

#include "core/job/Input.h"

namespace irscope {

/// Functions that were printed without their module get declarations of what they use, and lose the
/// attributes and metadata that they only refer to. Any other input is returned as it is.
Input completed(Input input);

/// Nothing unless the error is about the input's debug info.
std::optional<Input> withoutRefusedDebugInfo(Input input, const Error& refusal);

} // namespace irscope
