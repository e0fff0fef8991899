// Gives removed lines the numbers of the text after, so that both can stand in one column.
#pragma once

#include "core/diff/Diff.h"

namespace irscope {

/// Fills in `Row::renumbering`. A value or block that is still there gets its new number. One that is gone
/// keeps its own, unless another has that now: then `%5` becomes `%old.5`.
void renumberRemovedLines(std::vector<Diff::Row>& rows, const Document& before, const Document& after,
                          const Renaming& renaming);

} // namespace irscope
