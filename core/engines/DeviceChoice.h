// Chooses the device where the user has not, and finds one that works where that choice was wrong.
#pragma once

#include "core/job/IrFacts.h"
#include "core/job/Job.h"
#include "core/support/Program.h"

namespace irscope {

/// The device of the input's kernels, else of its other functions; empty if it names none of this vendor's. A
/// module that was linked from host code too also names CPUs, and those do not count.
QString deviceNamedBy(const IrFacts& facts, const Vendor& vendor);

/// For a job that has a vendor and no device: the one that the input names, else the vendor's default.
void chooseDevice(Job& job, const IrFacts& facts);

/// For a job that has its LLVM and its device: what the optimiser and the code generator are told about that.
void describeDeviceToLlvm(Job& job, const IrFacts& facts, const Limits& limits);

/// For a job that failed after `seconds` on a guessed device. It compiles the input for others, and returns
/// sentences that say what it found.
QString adviseOnGuessedDevice(const Job& job, double seconds, const std::stop_token& stop);

} // namespace irscope
