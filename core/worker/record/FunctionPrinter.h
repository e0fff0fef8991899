// Prints a function's IR, and asks LLVM only for the kinds of line that it has not printed before.
//
// Most instructions differ from some earlier one in nothing but the names of local values, and a pass that
// deletes one value renumbers all that follow. So a line is remembered by its shape, with holes for the
// names.
#pragma once

#include "core/protocol/Events.h"
#include "core/worker/record/Fingerprint.h"
#include "core/worker/record/LocalNames.h"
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
    /// Where a hole is in a line's text, and which of the line's local values fills it.
    struct Hole {
        std::uint32_t at = 0;
        std::uint32_t local = 0;
    };
    /// Its holes and its text follow it in memory, so that one fetch brings all.
    struct Line {
        llvm::ArrayRef<Hole> holes;
        PaddedText text;
        std::uint32_t linesAbove = 0; ///< its debug records
        std::uint32_t lineCount = 1;
    };
    using Locals = llvm::ArrayRef<const llvm::Value*>;
    /// Of an instruction of the function that is being printed.
    struct Lookup {
        Fingerprint shape = 0;
        std::uint32_t firstLocal = 0;
        const Line* line = nullptr;
    };

    llvm::StringRef printHeader(const llvm::Function& function);
    bool appendBlock(const llvm::BasicBlock& block, ValueIds::Walk& walk, protocol::Layout& layout);
    void appendLabel(const llvm::BasicBlock& block);
    void lookUpLines(const llvm::Function& function);
    const Line* appendInstruction(const llvm::Instruction& instruction);
    std::string printInstruction(const llvm::Instruction& instruction);
    const Line* cutHoles(llvm::StringRef text, Locals locals, const llvm::Function& function);

    Numbering& numbering_;
    ValueIds& ids_;
    llvm::DenseMap<Fingerprint, std::pair<llvm::StringRef, llvm::StringRef>> headers_; ///< around the name
    llvm::DenseSet<std::pair<const llvm::Function*, Fingerprint>> withoutHoles_; ///< LLVM prints these whole
    llvm::DenseMap<Fingerprint, const Line*> lines_;
    llvm::BumpPtrAllocator storage_;

    // Of the function that is being printed.
    std::vector<Lookup> lookups_;
    std::size_t nextLookup_ = 0;
    llvm::SmallVector<const llvm::Value*, 0> localsOfLines_;
    TextBuffer text_;
    LocalNames names_;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
};

} // namespace irscope::worker
