// Cheap hashes that differ whenever the printed text would. They decide what is worth printing again.
//
// A pass's own word cannot be trusted for that: `PreservedAnalyses` misses changes, and so does LLVM's
// structural hash. These hash addresses, so they mean nothing outside this process.
#pragma once

#include <cstdint>

namespace llvm {
class GlobalValue;
class MachineFunction;
class MDNode;
class NamedMDNode;
} // namespace llvm

namespace irscope::worker {

using Fingerprint = std::uint64_t;

/// Covers a function's body and a variable's initialiser.
Fingerprint fingerprint(const llvm::GlobalValue& global);
Fingerprint fingerprint(const llvm::MachineFunction& function);

/// These cover the node's own operands, not the nodes below them.
Fingerprint fingerprint(const llvm::MDNode& node);
Fingerprint fingerprint(const llvm::NamedMDNode& node);

} // namespace irscope::worker
