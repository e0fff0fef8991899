// The contents of a buffer from a file: NumPy's `.npy`, or else raw bytes.
#pragma once

#include "core/protocol/Launch.h"
#include "core/support/Result.h"

namespace irscope::validate {

/// An `.npy` file gives the type too, and if its last dimension is 4, the shape that it has as an image.
Result<> readArrayFile(const QString& path, protocol::Argument& argument);

} // namespace irscope::validate
