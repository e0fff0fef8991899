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
class MachineInstr;
class MDNode;
class NamedMDNode;
class Value;
} // namespace llvm

namespace irscope::worker {

using Fingerprint = std::uint64_t;

/// Tells whether a global has changed, with a function's body and a variable's initialiser.
class GlobalFingerprint {
public:
    /// Takes it anew, and returns whether it differs.
    bool update(const llvm::GlobalValue& global);

    /// For a global whose turn is near: the processor fetches what `update` will read, in these two stages.
    void prefetchLists() const;
    void prefetchBody() const;

private:
    void gather(const llvm::Function& function);
    Fingerprint ofMutableOperands() const;

    Fingerprint outline_ = 0; ///< in which each operand of an instruction is only an address
    /// Those that can change while they keep their address. They exist as long as the outline is the same.
    std::vector<const llvm::Value*> mutableOperands_;
    Fingerprint ofMutableOperands_ = 0;
    std::vector<const void*> addresses_; ///< of what the last walk read, for the processor to fetch ahead
};

/// The pieces of a function's machine code: its header, and for each block its heading and its instructions.
struct MachinePieces {
    std::vector<Fingerprint> fingerprints;
    std::vector<const void*> addresses;
    std::vector<unsigned> opcodes;        ///< 0 for what is no instruction
    std::vector<std::uint32_t> blockEnds; ///< for each block, the piece after its last
    std::uint32_t instructions = 0;       ///< without those for debuggers, and the heads of bundles
};
Fingerprint fingerprint(const llvm::MachineFunction& function, MachinePieces& pieces);

/// A line of machine code has two halves, which change at different times.
struct MachineShape {
    Fingerprint operation = 0;   ///< up to the last operand, but for which registers those are
    Fingerprint annotations = 0; ///< its location and its accesses to memory
};
MachineShape shapeOf(const llvm::MachineInstr& instruction);

/// These cover the node's own operands, not the nodes below them.
Fingerprint fingerprint(const llvm::MDNode& node);
Fingerprint fingerprint(const llvm::NamedMDNode& node);

/// Covers the lines above a function's body.
Fingerprint shapeOfHeader(const llvm::Function& function, bool withName);

/// The same for all instructions whose texts differ only in the names of local values. Those values are
/// appended to `locals`, each as often as it is printed.
Fingerprint shapeOf(const llvm::Instruction& instruction, llvm::SmallVectorImpl<const llvm::Value*>& locals);

} // namespace irscope::worker
