// Cheap hashes that differ whenever the printed text would. They decide what is worth printing again.
//
// A pass's own word cannot be trusted for that: `PreservedAnalyses` misses changes, and so does LLVM's
// structural hash. These hash addresses, so they mean nothing outside this process.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Instruction;
class MachineFunction;
class MDNode;
class NamedMDNode;
class Value;
} // namespace llvm

namespace irscope::worker {

using Fingerprint = std::uint64_t;

/// Covers a function's body and a variable's initialiser.
Fingerprint fingerprint(const llvm::GlobalValue& global);

/// `pieces` is filled with a fingerprint for each block's heading and each instruction, in their order.
Fingerprint fingerprint(const llvm::MachineFunction& function, std::vector<Fingerprint>& pieces);

/// These cover the node's own operands, not the nodes below them.
Fingerprint fingerprint(const llvm::MDNode& node);
Fingerprint fingerprint(const llvm::NamedMDNode& node);

/// Covers the lines above a function's body.
Fingerprint shapeOfHeader(const llvm::Function& function);

/// The same for all instructions whose texts differ only in the names of local values. `locals` is filled
/// with those values, each as often as it is printed.
Fingerprint shapeOf(const llvm::Instruction& instruction, llvm::SmallVectorImpl<const llvm::Value*>& locals);

} // namespace irscope::worker
