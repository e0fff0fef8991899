// Prints machine code, and asks LLVM only for the lines that it has not printed before.
#pragma once

#include "core/worker/record/Fingerprint.h"
#include "core/worker/record/Numbering.h"

#include <llvm/CodeGen/MachineFunction.h>

namespace irscope::worker {

class MachinePrinter {
public:
    explicit MachinePrinter(Numbering& numbering) : numbering_(numbering) {}

    std::string print(const llvm::MachineFunction& function, llvm::ArrayRef<Fingerprint> pieces);

    /// What is remembered holds for one function, and only while its IR stays the same.
    void forget();

    static bool startsInstruction(llvm::StringRef line);

private:
    bool appendRemembered(const llvm::MachineBasicBlock& block, llvm::ArrayRef<Fingerprint> pieces,
                          std::string& text);
    void appendAfresh(const llvm::MachineBasicBlock& block, llvm::ArrayRef<Fingerprint> pieces,
                      std::string& text);
    std::string printInstruction(const llvm::MachineInstr& instruction);
    void introduceNodes(const llvm::MachineInstr& instruction);

    Numbering& numbering_;
    const llvm::MachineFunction* function_ = nullptr;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
    llvm::DenseMap<Fingerprint, llvm::StringRef> texts_;
    llvm::BumpPtrAllocator storage_;
    std::size_t lastSize_ = 0;
};

} // namespace irscope::worker
