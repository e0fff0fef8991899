// Prints a machine instruction from the halves of earlier ones, and asks LLVM only if it lacks a half.
//
// Most new lines differ from some earlier one in nothing but their registers, so the first half is remembered
// with holes for those.
#pragma once

#include "core/worker/record/Fingerprint.h"
#include "core/worker/record/Numbering.h"

#include <llvm/CodeGen/MachineFunction.h>

namespace irscope::worker {

class MachineLines {
public:
    explicit MachineLines(Numbering& numbering) : numbering_(numbering) {}

    /// Without indentation or a newline.
    void append(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots, std::string& line);

    /// The line of a block's heading that lists the registers that are live at its start.
    void appendLiveIns(const llvm::MachineBasicBlock& block, std::string& text);

    /// Annotations name IR values, so they hold for one function, and only while its IR stays the same.
    void forgetAnnotations();

    /// Numbers the metadata that the instruction's text names.
    void introduceNodes(const llvm::MachineInstr& instruction);

private:
    std::string print(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots);
    void learn(const llvm::MachineInstr& instruction, MachineShape shape, llvm::StringRef line);
    void appendRegister(const llvm::MachineOperand& operand, std::string& line);
    const std::string& nameOfPhysical(llvm::Register reg, const llvm::MachineBasicBlock& user);

    Numbering& numbering_;
    /// The text before each register, and after the last.
    llvm::DenseMap<Fingerprint, llvm::ArrayRef<llvm::StringRef>> operations_;
    llvm::BumpPtrAllocator operationStorage_;
    llvm::DenseMap<Fingerprint, llvm::StringRef> annotations_;
    llvm::BumpPtrAllocator annotationStorage_;
    llvm::DenseMap<unsigned, std::string> physicalNames_;
};

} // namespace irscope::worker
