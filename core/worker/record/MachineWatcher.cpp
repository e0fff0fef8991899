#include "core/worker/record/MachineWatcher.h"

#include "core/worker/Compat.h"
#include "core/worker/record/GlobalSnapshot.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace irscope::worker {
namespace {

void printHeader(llvm::raw_ostream& out, const llvm::MachineFunction& function) {
    out << "# Machine code for function ";
    llvm::printEscapedString(function.getName(), out);
    out << '\n';
    function.getFrameInfo().print(function, out);
    if (const llvm::MachineJumpTableInfo* tables = function.getJumpTableInfo())
        tables->print(out);
    function.getConstantPool()->print(out);

    const llvm::TargetRegisterInfo* target = function.getSubtarget().getRegisterInfo();
    const char* separator = "Function Live Ins: ";
    for (const auto& [physical, virt] : function.getRegInfo().liveins()) {
        out << std::exchange(separator, ", ") << llvm::printReg(physical, target);
        if (virt.isValid())
            out << " in " << llvm::printReg(virt, target);
    }
    if (!function.getRegInfo().livein_empty())
        out << '\n';
}

bool startsInstruction(llvm::StringRef line) {
    const llvm::StringRef content = line.ltrim(' ');
    return content.size() < line.size() && !content.empty() && content != "}" && content[0] != ';' &&
           content.take_front(11) != "successors:" && content.take_front(8) != "liveins:";
}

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
    const Fingerprint now = fingerprint(function);
    if (std::exchange(seen.fingerprint, now) == now && !exhaustive_)
        return;

    protocol::Change change{.kind = protocol::PartKind::MachineFunction,
                            .name = nameOf(function.getFunction()),
                            .text = print(function),
                            .instructions = countInstructions(function)};
    if (!changes_.differs(change))
        return;
    change.layout = layoutOf(function, change.text, seen.ids);
    changes_.report(std::move(change));
}

bool MachineWatcher::hasSeen(const llvm::MachineFunction& function) const {
    return seen_.contains(&function.getFunction());
}

void MachineWatcher::introduceNodes(const llvm::MachineFunction& function) {
    const auto introduce = [this](const llvm::MDNode* node) { numbering_.introduce(node); };
    for (const llvm::MachineBasicBlock& block : function) {
        for (const llvm::MachineInstr& instruction : block.instrs()) {
            introduce(instruction.getDebugLoc().get());
            compat::forEachMachineAttachment(instruction, introduce);
            for (const llvm::MachineOperand& operand : instruction.operands())
                if (operand.isMetadata())
                    introduce(operand.getMetadata());
        }
    }
}

/// `MachineFunction::print` would number the whole module's metadata each time.
std::string MachineWatcher::print(const llvm::MachineFunction& function) {
    introduceNodes(function);
    llvm::ModuleSlotTracker slots(*numbering_.slots().getMachine(), function.getFunction().getParent());
    slots.incorporateFunction(function.getFunction());

    std::string text;
    llvm::raw_string_ostream out(text);
    printHeader(out, function);
    for (const llvm::MachineBasicBlock& block : function) {
        out << '\n';
        block.print(out, slots, nullptr, /*IsStandalone=*/true);
    }
    return numbering_.translate(text);
}

protocol::Layout MachineWatcher::layoutOf(const llvm::MachineFunction& function, llvm::StringRef text,
                                          Ids& ids) {
    llvm::SmallVector<llvm::StringRef, 0> lines;
    text.drop_back().split(lines, '\n');
    protocol::Layout layout;
    layout.lineIds.resize(lines.size());

    const Ids earlier = std::exchange(ids, Ids(ids.size()));
    std::uint32_t next = 0;
    const auto assignLine = [&](auto matches, Identity identity) {
        while (next + 1 < lines.size() && !matches(lines[next]))
            ++next;
        const std::uint32_t line = next + 1 < lines.size() ? next++ : next;
        const std::uint32_t id = earlier.lookup(identity);
        layout.lineIds[line] = ids[identity] = id != 0 ? id : ids_.fresh();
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
            lastLine = assignLine(startsInstruction, {&instruction, instruction.getOpcode()});
        entry.lineCount = lastLine + 1 - entry.firstLine;
        for (const llvm::MachineBasicBlock* successor : block.successors())
            entry.successors.push_back(indexOf.lookup(successor));
    }
    return layout;
}

} // namespace irscope::worker
