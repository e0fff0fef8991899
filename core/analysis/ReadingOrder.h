// The order in which the parts of a selection are read, and so the function that it opens at.
#pragma once

#include "core/analysis/Functions.h"
#include "core/analysis/Outline.h"

namespace irscope {

/// The source comes first, then kernels, helpers, twins and library functions, and last declarations, types,
/// globals and metadata.
void sortForReading(std::vector<Subject>& subjects, const Timeline& timeline, const Functions& functions);

/// The selected function, else the first that the selection changed, else the first that its step ran on.
/// Empty for a step on the whole module that changed no function.
QString firstFunctionOf(const Timeline& timeline, const Selection& selection, const Functions& functions);

} // namespace irscope
