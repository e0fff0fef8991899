// Chooses the device where the user has not.
#pragma once

#include "core/job/IrFacts.h"
#include "core/job/Job.h"

namespace irscope {

/// The device of the input's kernels, else of its other functions; empty if it names none of this vendor's. A
/// module that was linked from host code too also names CPUs, and those do not count.
QString deviceNamedBy(const IrFacts& facts, const Vendor& vendor);

/// For a job that has a vendor and no device: the one that the input names, else a file beside it. Failing
/// that it is a guess: the first that has the input's intrinsics, or the vendor's default.
void chooseDevice(Job& job, const IrFacts& facts);

} // namespace irscope
