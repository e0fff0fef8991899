// Prints a function's machine code when it has changed.
#pragma once

#include "core/worker/record/ChangeList.h"
#include "core/worker/record/MachinePrinter.h"
#include "core/worker/record/Succession.h"
#include "core/worker/record/ValueIds.h"

namespace irscope::worker {

class MachineWatcher {
public:
    MachineWatcher(ChangeList& changes, Numbering& numbering, ValueIds& ids, bool exhaustive)
        : changes_(changes), printer_(numbering), ids_(ids), exhaustive_(exhaustive) {}

    void scan(const llvm::MachineFunction& function);
    bool hasSeen(const llvm::MachineFunction& function) const;

    /// For when its machine code has been freed.
    void forget(const llvm::Function& function) { seen_[&function].identities = {}; }

    /// Machine code names IR values, so its lines cannot be reused once the IR may have changed.
    void expectIrChanges() { printer_.forget(); }

private:
    /// Machine code tells nobody of its deletion. An instruction keeps its id while address and opcode stay.
    struct Identities {
        std::vector<const void*> addresses;
        std::vector<unsigned> opcodes;
        std::vector<std::uint32_t> ids;
    };

    struct Seen {
        Fingerprint fingerprint = 0;
        Identities identities; ///< of each piece
    };

    std::vector<std::uint32_t> idsAfter(const Identities& last, const std::vector<std::uint32_t>& earlier);
    protocol::Layout layoutOf(const llvm::MachineFunction& function,
                              const std::vector<std::uint32_t>& ids) const;

    ChangeList& changes_;
    MachinePrinter printer_;
    ValueIds& ids_;
    bool exhaustive_;
    std::map<const llvm::Function*, Seen> seen_;

    // Of the function that was printed last.
    const Seen* printed_ = nullptr;
    Succession succession_;
    MachinePieces pieces_;
};

} // namespace irscope::worker
