// Pressure and divergence as the text of a margin.
#pragma once

#include "core/divergence/Divergence.h"
#include "core/pressure/Pressure.h"

namespace irscope {

/// In characters.
inline constexpr int kPressureWidth = 7;
inline constexpr int kDivergenceWidth = 8;

/// One character, from low to full.
QChar barOf(int value, int full);

/// The vector registers as a number and a bar, and then a bar for each other class that the function uses. A
/// full bar is the class's peak in `scale`. An estimate has a tilde.
QString pressureMarginAt(const Pressure& pressure, int line, const PerClass& scale);

/// A sign for a divergent value or branch. The first line of a loop has its depth and its trips, as "L2 ×24".
QString divergenceMarginAt(const Divergence& divergence, int line);

} // namespace irscope
