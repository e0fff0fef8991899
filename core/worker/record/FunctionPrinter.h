// Prints a function's IR, and asks LLVM only for the kinds of line that it has not printed before.
//
// Most instructions differ from some earlier one in nothing but the names of local values, and a pass that
// deletes one value renumbers all that follow. So a line is remembered by its shape, with holes for the
// names.
#pragma once

#include "core/protocol/Events.h"
#include "core/worker/record/Fingerprint.h"
#include "core/worker/record/Numbering.h"
#include "core/worker/record/ValueIds.h"

#include <llvm/IR/Function.h>
#include <llvm/Support/Allocator.h>

namespace irscope::worker {

class FunctionPrinter {
public:
    FunctionPrinter(Numbering& numbering, ValueIds& ids) : numbering_(numbering), ids_(ids) {}

    /// Sets the change's text and layout. Fails where LLVM has to print the function as a whole. Its metadata
    /// must have been introduced.
    bool print(const llvm::Function& function, protocol::Change& change);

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
        std::uint32_t linesAbove = 0; ///< its debug records
        std::uint32_t lineCount = 1;
    };
    /// Of a value of the function that is being printed.
    struct Local {
        llvm::StringRef name; ///< as it stands after the `%`
        std::uint32_t blockIndex = 0;
    };
    using Locals = llvm::ArrayRef<const llvm::Value*>;
    /// Of an instruction of that function.
    struct Lookup {
        Fingerprint shape = 0;
        std::uint32_t firstLocal = 0, localCount = 0;
        Line line; ///< its `end` is empty if it was not known
    };

    llvm::StringRef printHeader(const llvm::Function& function);
    void nameLocals(const llvm::Function& function);
    llvm::StringRef nameOf(const llvm::Value* local) const { return locals_.lookup(local).name; }
    bool appendBlock(const llvm::BasicBlock& block, ValueIds::Walk& walk, protocol::Layout& layout);
    void appendLabel(const llvm::BasicBlock& block);
    void lookUpLines(const llvm::Function& function);
    const Line* appendInstruction(const llvm::Instruction& instruction);
    std::string printInstruction(const llvm::Instruction& instruction);
    std::optional<Line> cutHoles(llvm::StringRef text, Locals locals, const llvm::Function& function);

    Numbering& numbering_;
    ValueIds& ids_;
    llvm::DenseMap<Fingerprint, llvm::StringRef> headers_; ///< empty for a function that defeats the holes
    llvm::DenseMap<Fingerprint, Line> lines_;
    llvm::BumpPtrAllocator storage_;

    // Of the function that is being printed.
    std::vector<Lookup> lookups_;
    std::size_t nextLookup_ = 0;
    llvm::SmallVector<const llvm::Value*, 0> localsOfLines_;
    llvm::SmallString<0> text_;
    llvm::DenseMap<const llvm::Value*, Local> locals_;
    llvm::BumpPtrAllocator nameStorage_;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
};

} // namespace irscope::worker
