// Reading the objects that a kernel leaves behind, element by element.
#pragma once

#include "core/worker/interpreter/Dispatch.h"

namespace irscope::worker::validation {

using namespace interpreter;

/// Visits the offset and the type of each element that is written in either of two states of a result. The
/// type is the one that was stored there, and where they differ in that, the floating-point one.
void forEachElement(const Object& object, const Object& other,
                    const std::function<void(std::uint64_t, Scalar)>& visit);

/// Its index, or for an image "x, y, channel". `origin` is the offset that the kernel's pointer has.
std::string nameOfElement(const Object& object, std::uint64_t at, Scalar type, std::uint64_t origin);

/// A measure of the time that a run takes, in instructions, which is the same on every machine.
std::uint64_t effortOf(const Outcome& outcome);

} // namespace irscope::worker::validation
