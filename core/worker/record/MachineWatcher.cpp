#include "core/worker/record/MachineWatcher.h"

#include "core/worker/record/GlobalSnapshot.h"

namespace irscope::worker {
namespace {

std::uint32_t countInstructions(const llvm::MachineFunction& function) {
    std::uint32_t count = 0;
    for (const llvm::MachineBasicBlock& block : function)
        count += llvm::count_if(block.instrs(), [](const llvm::MachineInstr& instruction) {
            return !instruction.isDebugInstr() && !instruction.isBundle();
        });
    return count;
}

} // namespace

void MachineWatcher::scan(const llvm::MachineFunction& function) {
    if (function.empty())
        return; // instruction selection is still to come
    Seen& seen = seen_[&function.getFunction()];
    const Fingerprint now = fingerprint(function, pieces_);
    if (std::exchange(seen.fingerprint, now) == now && !exhaustive_)
        return;

    if (exhaustive_)
        printer_.forget();
    protocol::Change change{.kind = protocol::PartKind::MachineFunction,
                            .name = nameOf(function.getFunction()),
                            .text = printer_.print(function, pieces_),
                            .instructions = countInstructions(function)};
    if (!changes_.update(change))
        return;
    change.layout = layoutOf(function, change.text, seen);
    changes_.report(std::move(change));
}

bool MachineWatcher::hasSeen(const llvm::MachineFunction& function) const {
    return seen_.contains(&function.getFunction());
}

protocol::Layout MachineWatcher::layoutOf(const llvm::MachineFunction& function, llvm::StringRef text,
                                          Seen& seen) {
    llvm::SmallVector<llvm::StringRef, 0> lines;
    text.drop_back().split(lines, '\n');
    protocol::Layout layout;
    layout.lineIds.resize(lines.size());

    earlierIds_.clear();
    earlierIds_.insert(seen.ids.begin(), seen.ids.end());
    seen.ids.clear();
    std::uint32_t next = 0;
    const auto assignLine = [&](auto matches, Identity identity) {
        while (next + 1 < lines.size() && !matches(lines[next]))
            ++next;
        const std::uint32_t line = next + 1 < lines.size() ? next++ : next;
        const std::uint32_t id = earlierIds_.lookup(identity);
        layout.lineIds[line] = seen.ids.emplace_back(identity, id != 0 ? id : ids_.fresh()).second;
        return line;
    };

    llvm::DenseMap<const llvm::MachineBasicBlock*, std::uint32_t> indexOf;
    for (const llvm::MachineBasicBlock& block : function)
        indexOf.try_emplace(&block, indexOf.size());
    for (const llvm::MachineBasicBlock& block : function) {
        protocol::Block& entry = layout.blocks.emplace_back();
        entry.firstLine =
            assignLine([](llvm::StringRef line) { return line.take_front(3) == "bb."; }, {&block, 0});
        std::uint32_t lastLine = entry.firstLine;
        for (const llvm::MachineInstr& instruction : block.instrs())
            lastLine = assignLine(MachinePrinter::startsInstruction, {&instruction, instruction.getOpcode()});
        entry.lineCount = lastLine + 1 - entry.firstLine;
        for (const llvm::MachineBasicBlock* successor : block.successors())
            entry.successors.push_back(indexOf.lookup(successor));
    }
    return layout;
}

} // namespace irscope::worker
