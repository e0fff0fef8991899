// Diffs as text.
#pragma once

#include "core/diff/Comparison.h"

namespace irscope {

/// As `diff -u` writes it, with the sections' titles for file names. Values and blocks have the numbers of
/// the side after throughout; see `renumberRemovedLines`.
std::string toUnified(const std::vector<Section>& sections, int context = 3);

/// One diff, without the two lines that name its files.
std::string toHunks(const Diff& diff, int context = 3);

} // namespace irscope
