// Generates code as `llc` does, with every IR and machine pass a step, and reports the assembly.
#pragma once

#include "core/worker/record/Recorder.h"

namespace llvm {
class MachineModuleInfoWrapperPass;
class TargetMachine;
} // namespace llvm

namespace irscope::worker {

void generateCode(llvm::Module& module, Recorder& recorder);

/// The same for a module that may have machine code already. It takes `machineCode` over.
void runCodeGenerator(llvm::Module& module, Recorder& recorder, llvm::TargetMachine& machine,
                      llvm::MachineModuleInfoWrapperPass* machineCode);

} // namespace irscope::worker
