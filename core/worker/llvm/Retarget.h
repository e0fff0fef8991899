// Takes a module to another target: SPIR's conventions to those of AMDGPU or NVPTX, and OpenCL's built-ins
// from libclc.
#pragma once

#include "core/worker/IrReader.h"
#include "core/worker/record/Recorder.h"

namespace irscope::worker {

bool isSpir(llvm::StringRef triple);

/// A copy for the request's triple.
OwnedModule retargetSpir(const llvm::Module& module, Channel& channel);

/// An AMDGPU function's attributes outrank `-mcpu`, so another device has to be written into them.
void retargetDevice(llvm::Module& module, Recorder& recorder);

/// Its step warns of the built-ins that stay unresolved.
void linkLibrary(llvm::Module& module, Recorder& recorder);

} // namespace irscope::worker
