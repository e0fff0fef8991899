// Prints a function's machine code when it has changed.
#pragma once

#include "core/worker/record/ChangeList.h"
#include "core/worker/record/Numbering.h"
#include "core/worker/record/ValueIds.h"

namespace irscope::worker {

class MachineWatcher {
public:
    MachineWatcher(ChangeList& changes, Numbering& numbering, ValueIds& ids, bool exhaustive)
        : changes_(changes), numbering_(numbering), ids_(ids), exhaustive_(exhaustive) {}

    void scan(const llvm::MachineFunction& function);
    bool hasSeen(const llvm::MachineFunction& function) const;

private:
    /// Machine code tells nobody of its deletion. An instruction keeps its id while address and opcode stay.
    using Identity = std::pair<const void*, unsigned>;
    using Ids = llvm::DenseMap<Identity, std::uint32_t>;

    struct Seen {
        Fingerprint fingerprint = 0;
        Ids ids;
    };

    void introduceNodes(const llvm::MachineFunction& function);
    std::string print(const llvm::MachineFunction& function);
    protocol::Layout layoutOf(const llvm::MachineFunction& function, llvm::StringRef text, Ids& ids);

    ChangeList& changes_;
    Numbering& numbering_;
    ValueIds& ids_;
    bool exhaustive_;
    std::map<const llvm::Function*, Seen> seen_;
};

} // namespace irscope::worker
