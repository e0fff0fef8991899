// Prints machine code, by copying from its last text all that has the same fingerprint as then.
#pragma once

#include "core/worker/record/MachineLines.h"

namespace irscope::worker {

class MachinePrinter {
public:
    explicit MachinePrinter(Numbering& numbering) : numbering_(numbering), lines_(numbering) {}

    /// `earlier` says where each piece was at the last call; see `Succession`. Returns whether the text
    /// differs from that call's. After `forget` it always does.
    bool print(const llvm::MachineFunction& function, const std::vector<Fingerprint>& fingerprints,
               const std::vector<std::uint32_t>& earlier);

    llvm::StringRef text() const { return text_; }
    std::uint32_t lineCount() const { return lineCount_; }
    /// Where the piece's label or instruction stands.
    std::uint32_t lineOf(std::size_t piece) const { return pieces_[piece].line; }

    /// The function that was printed last, with each block wholly from LLVM. It is there to check `print`.
    std::string printAfresh();

    /// What is remembered holds for one function, and only while its IR stays the same.
    void forget();

private:
    struct Piece {
        Fingerprint fingerprint = 0;
        std::uint32_t begin = 0, end = 0; ///< in the text
        std::uint32_t line = 0, newlines = 0;
    };

    /// `write` appends the piece's text to `text_`, and is called only if that cannot be copied.
    void addPiece(Fingerprint fingerprint, std::uint32_t earlier, auto write);
    void addInstruction(const llvm::MachineInstr& instruction);
    void finishCopying();
    std::string printHeader();
    std::string printHeading(const llvm::MachineBasicBlock& block);
    std::string printBlock(const llvm::MachineBasicBlock& block);

    Numbering& numbering_;
    MachineLines lines_;
    const llvm::MachineFunction* function_ = nullptr;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
    std::string text_, lastText_;
    std::vector<Piece> pieces_, lastPieces_;
    std::uint32_t lineCount_ = 0;
    std::uint32_t copyBegin_ = 0, copyEnd_ = 0; ///< what is still to be copied from the last text
};

} // namespace irscope::worker
