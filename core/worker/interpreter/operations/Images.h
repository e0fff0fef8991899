// Reading and writing images, as OpenCL's specification lays down. An image's handle is its object's number.
#pragma once

#include "core/worker/interpreter/operations/Elementwise.h"

namespace irscope::worker::interpreter {

/// The bits of OpenCL C's `sampler_t` for nearest filtering, with no addressing mode.
inline constexpr Bits kPlainSampler = 0x10;

/// Operands that are each one element: integers for texels, or floats.
using Coordinates = std::vector<Operand>;

Coordinates elementsOf(const Operand& vector);

void readImage(Wave& wave, int lane, Bits image, Bits sampler, const Coordinates& coordinates,
               const Operand& result);
void writeImage(Wave& wave, int lane, Bits image, const Coordinates& coordinates,
                const std::vector<Operand>& channels);

} // namespace irscope::worker::interpreter
