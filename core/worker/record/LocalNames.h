// The names and numbers by which LLVM would print the arguments, blocks and instructions of one function.
#pragma once

#include "core/worker/record/TextBuffer.h"

#include <llvm/IR/Function.h>

namespace irscope::worker {

/// Whether a name may have it and go without quotes.
bool isNameLetter(char letter);
bool needsNoQuotes(llvm::StringRef name);

class LocalNames {
public:
    /// `count` is at least the number of the function's values.
    void read(const llvm::Function& function, std::size_t count);

    /// As it stands after the `%`. It is empty for a value of another function.
    PaddedText of(const llvm::Value* value) const { return names_[slotOf(value)].text(); }

    /// A block's place in the function.
    std::uint32_t indexOf(const llvm::BasicBlock* block) const { return names_[slotOf(block)].index; }

private:
    struct Name {
        const llvm::Value* value = nullptr;
        const char* letters = nullptr;
        std::uint32_t size = 0;
        std::uint32_t index = 0;

        PaddedText text() const { return {.data = letters, .size = size}; }
    };

    /// The value's own, or the free one that it would get. Unlike `DenseMap`, this spreads neighbouring
    /// addresses, so the first probe nearly always hits.
    std::size_t slotOf(const llvm::Value* value) const {
        std::size_t slot = reinterpret_cast<std::uintptr_t>(value) * 0x9e3779b97f4a7c15U >> shift_;
        while (names_[slot].value != value && names_[slot].value != nullptr)
            slot = (slot + 1) & (names_.size() - 1);
        return slot;
    }

    void add(const llvm::Value& value, PaddedText name);
    PaddedText textOfNumber(std::uint32_t number);

    std::vector<Name> names_;
    unsigned shift_ = 0;
    llvm::BumpPtrAllocator nameStorage_;
    std::vector<PaddedText> numbers_; ///< "0", "1", ..., for all functions
    llvm::BumpPtrAllocator numberStorage_;
};

} // namespace irscope::worker
