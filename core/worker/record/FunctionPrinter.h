// Prints a function's IR, and asks LLVM only for the kinds of line that it has not printed before.
//
// Most instructions differ from some earlier one in nothing but the names of local values, and a pass that
// deletes one value renumbers all that follow. So a line is remembered by its shape, with holes for the
// names.
#pragma once

#include "core/worker/record/Fingerprint.h"
#include "core/worker/record/Numbering.h"

#include <llvm/IR/Function.h>
#include <llvm/Support/Allocator.h>

namespace irscope::worker {

class FunctionPrinter {
public:
    explicit FunctionPrinter(Numbering& numbering) : numbering_(numbering) {}

    /// Nothing where LLVM has to print the function as a whole. Its metadata must have been introduced.
    std::optional<std::string> print(const llvm::Function& function);

    /// Takes the lines above the body from the text that LLVM has printed.
    void learnHeader(const llvm::Function& function, llvm::StringRef text);

    /// For when an address may have come to stand for another text, as when a type is renamed.
    void forget();

private:
    /// The text up to a hole, and which of the line's local values fills it.
    struct Piece {
        llvm::StringRef text;
        std::uint32_t local = 0;
    };
    struct Line {
        llvm::ArrayRef<Piece> pieces;
        llvm::StringRef end;
    };
    using Locals = llvm::SmallVector<const llvm::Value*, 8>;

    void nameLocals(const llvm::Function& function);
    void appendLabel(const llvm::BasicBlock& block, std::string& text) const;
    bool appendInstruction(const llvm::Instruction& instruction, std::string& text);
    std::string printInstruction(const llvm::Instruction& instruction);
    std::optional<Line> cutHoles(llvm::StringRef text, const Locals& locals, const llvm::Function& function);

    Numbering& numbering_;
    llvm::DenseMap<Fingerprint, llvm::StringRef> headers_; ///< empty for a function that defeats the holes
    llvm::DenseMap<Fingerprint, Line> lines_;
    llvm::BumpPtrAllocator storage_;

    // Of the function that is being printed.
    llvm::DenseMap<const llvm::Value*, llvm::StringRef> names_; ///< as they stand after the `%`
    llvm::BumpPtrAllocator nameStorage_;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
};

} // namespace irscope::worker
