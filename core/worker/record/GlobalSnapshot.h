// Prints one function, variable or alias, and gathers the facts that go with its text.
#pragma once

#include "core/protocol/Events.h"
#include "core/worker/record/FunctionPrinter.h"

#include <llvm/ADT/SetVector.h>

namespace irscope::worker {

struct GlobalSnapshot {
    protocol::Change change; ///< with a layout only if the printer made the text
    llvm::SetVector<const llvm::MDNode*> nodes;
    llvm::SetVector<const llvm::GlobalValue*> globals;
    llvm::SetVector<llvm::Type*> types;
};

/// Without a printer, all of the text comes from LLVM.
GlobalSnapshot takeSnapshot(const llvm::GlobalValue& global, Numbering& numbering, FunctionPrinter* printer);

/// Without the `@`; the number, for an unnamed one.
std::string nameOf(const llvm::GlobalValue& global);

} // namespace irscope::worker
