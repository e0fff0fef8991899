// Relates the lines of a function's text to the ids of its blocks and instructions.
#pragma once

#include "core/protocol/Events.h"
#include "core/worker/record/ValueIds.h"

namespace irscope::worker {

inline bool hasLabelLine(const llvm::BasicBlock& block) {
    return block.hasName() || !block.isEntryBlock();
}

/// `text` is the function's snapshot.
protocol::Layout layoutOf(const llvm::Function& function, llvm::StringRef text, ValueIds& ids);

/// Gives the function's values the ids of a layout that was taken when it had the very same text.
void inheritIds(const llvm::Function& function, llvm::ArrayRef<std::uint32_t> lineIds, ValueIds& ids);

} // namespace irscope::worker
