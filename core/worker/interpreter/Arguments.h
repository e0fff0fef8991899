// How a dispatch reaches a kernel: through its parameters, and through what each vendor adds to them.
#pragma once

#include "core/worker/interpreter/Run.h"

namespace irscope::worker::interpreter {

/// IGC's address spaces from this one on each stand for one buffer, image or sampler.
inline constexpr std::uint32_t kFirstIgcBinding = 1 << 16;

/// Gives the kernel's parameters their values, in a wave that has just started.
void bindArguments(Wave& wave);

/// The value of the argument or the sampler that one of IGC's address spaces stands for.
std::optional<Bits> valueOfBinding(const Run& run, std::uint32_t addressSpace);

/// What `constBase` points at. It has only the constants that some version of the kernel has used by name.
Object igcConstantsOf(const Run& run);

/// What HSA gives an AMD kernel.
Object kernargSegmentOf(const Run& run);
Object dispatchPacketOf(const Dispatch& dispatch);

/// Its global id, as "5" or "(5, 2)".
std::string nameOfWorkItem(std::uint32_t workItem, const Dispatch& dispatch);

} // namespace irscope::worker::interpreter
