// How many work-items share a function's matrices. That is up to the entry function that reaches it.
#pragma once

#include "passes/Context.h"

namespace irscope::passes::matrices {

/// Each event of a search is a remark, and with `-debug` also a line on standard error.
class EntrySearch {
public:
    explicit EntrySearch(Context& context) : context_(context) {}

    /// Null if no entry function calls it, however indirectly.
    llvm::Function* entryOf(llvm::Function& function);

    void share(const llvm::Function& original, const llvm::Function& clone);

private:
    void tell(const char* event, const llvm::Twine& line, const llvm::Function& callee,
              const llvm::Function& caller) const;

    Context& context_;
    const llvm::Function* sought_ = nullptr;
    llvm::DenseMap<const llvm::Function*, llvm::Function*> cache_;
};

/// Records the choice in the metadata. After an error it is the platform's usual size.
unsigned chooseSubGroupSize(llvm::Function& function, EntrySearch& search, Context& context);

} // namespace irscope::passes::matrices
