// The shapes that the hardware can load, store and prefetch. Each check reports what is wrong, and goes on.
#pragma once

#include "passes/joint-matrix/Lowering.h"

namespace irscope::passes::matrices {

inline constexpr unsigned kRowMajor = 0;
inline constexpr unsigned kColumnMajor = 1;

void checkShape(Lowering& lowering, const Operation& operation, const Matrix& matrix);

/// For checked loads and stores and for prefetches, which the hardware does as blocks.
void checkBlock(Lowering& lowering, const Operation& operation, const Matrix& matrix);

} // namespace irscope::passes::matrices
