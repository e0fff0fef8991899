// Prints a function's machine code when it has changed.
#pragma once

#include "core/worker/record/ChangeList.h"
#include "core/worker/record/MachinePrinter.h"
#include "core/worker/record/ValueIds.h"

namespace irscope::worker {

class MachineWatcher {
public:
    MachineWatcher(ChangeList& changes, Numbering& numbering, ValueIds& ids, bool exhaustive)
        : changes_(changes), printer_(numbering), ids_(ids), exhaustive_(exhaustive) {}

    void scan(const llvm::MachineFunction& function);
    bool hasSeen(const llvm::MachineFunction& function) const;

    /// For when its machine code has been freed.
    void forget(const llvm::Function& function) { seen_[&function].ids = Ids(); }

    /// Machine code names IR values, so its lines cannot be reused once the IR may have changed.
    void expectIrChanges() { printer_.forget(); }

private:
    /// Machine code tells nobody of its deletion. An instruction keeps its id while address and opcode stay.
    using Identity = std::pair<const void*, unsigned>;
    /// As a map, they would take three times the room.
    using Ids = std::vector<std::pair<Identity, std::uint32_t>>;

    struct Seen {
        Fingerprint fingerprint = 0;
        Ids ids;
    };

    protocol::Layout layoutOf(const llvm::MachineFunction& function, llvm::StringRef text, Seen& seen);

    ChangeList& changes_;
    MachinePrinter printer_;
    ValueIds& ids_;
    bool exhaustive_;
    std::map<const llvm::Function*, Seen> seen_;
    std::vector<Fingerprint> pieces_;
    llvm::DenseMap<Identity, std::uint32_t> earlierIds_; ///< of the function in hand
};

} // namespace irscope::worker
