#include "core/worker/record/MachineWatcher.h"

#include "core/worker/record/GlobalSnapshot.h"

namespace irscope::worker {

void MachineWatcher::scan(const llvm::MachineFunction& function) {
    if (function.empty())
        return; // instruction selection is still to come
    Seen& seen = seen_[&function.getFunction()];
    const Fingerprint now = fingerprint(function, pieces_);
    if (std::exchange(seen.fingerprint, now) == now && !exhaustive_)
        return;

    Identities& identities = seen.identities;
    if (std::exchange(printed_, &seen) != &seen || identities.ids.empty() || exhaustive_) {
        printer_.forget();
        succession_.clear();
        succession_.follow(identities.addresses);
    }
    const std::vector<std::uint32_t>& earlier = succession_.follow(pieces_.addresses);
    const bool mayDiffer = printer_.print(function, pieces_.fingerprints, earlier) || exhaustive_;
    protocol::Change change{.kind = protocol::PartKind::MachineFunction,
                            .name = nameOf(function.getFunction())};
    if (mayDiffer)
        change.text = exhaustive_ ? printer_.printAfresh() : printer_.text().str();
    const bool differs = mayDiffer && changes_.update(change);

    // Where the text is the same, each line keeps its id, whichever instruction has taken its place.
    if (differs || identities.ids.size() != earlier.size())
        identities.ids = idsAfter(identities, earlier);
    identities.addresses = pieces_.addresses;
    identities.opcodes = pieces_.opcodes;
    if (differs) {
        change.instructions = pieces_.instructions;
        change.layout = layoutOf(function, identities.ids);
        changes_.report(std::move(change));
    }
}

bool MachineWatcher::hasSeen(const llvm::MachineFunction& function) const {
    return seen_.contains(&function.getFunction());
}

std::vector<std::uint32_t> MachineWatcher::idsAfter(const Identities& last,
                                                    const std::vector<std::uint32_t>& earlier) {
    std::vector<std::uint32_t> ids(earlier.size());
    for (std::size_t piece = 1; piece < ids.size(); ++piece) { // the header has none
        const bool lasts =
            earlier[piece] != Succession::kNew && last.opcodes[earlier[piece]] == pieces_.opcodes[piece];
        ids[piece] = lasts ? last.ids[earlier[piece]] : ids_.fresh();
    }
    return ids;
}

protocol::Layout MachineWatcher::layoutOf(const llvm::MachineFunction& function,
                                          const std::vector<std::uint32_t>& ids) const {
    protocol::Layout layout;
    layout.lineIds.resize(printer_.lineCount());
    for (std::size_t piece = 1; piece < ids.size(); ++piece)
        layout.lineIds[printer_.lineOf(piece)] = ids[piece];

    std::vector<std::uint32_t> indexOf(function.getNumBlockIDs());
    for (std::uint32_t index = 0; const llvm::MachineBasicBlock& block : function)
        indexOf[block.getNumber()] = index++;
    layout.blocks.reserve(function.size());
    for (std::uint32_t heading = 1; const llvm::MachineBasicBlock& block : function) {
        const std::uint32_t end = pieces_.blockEnds[layout.blocks.size()];
        protocol::Block& entry = layout.blocks.emplace_back();
        entry.firstLine = printer_.lineOf(std::exchange(heading, end));
        entry.lineCount = printer_.lineOf(end - 1) + 1 - entry.firstLine;
        for (const llvm::MachineBasicBlock* successor : block.successors())
            entry.successors.push_back(successor->getNumber() >= 0 ? indexOf[successor->getNumber()] : 0);
    }
    return layout;
}

} // namespace irscope::worker
