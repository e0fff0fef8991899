// The fingerprint of machine code. It must cover all that MachineWatcher prints.
#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace irscope::worker {
namespace {

class MachineHasher : public Hasher {
public:
    explicit MachineHasher(const llvm::MachineFunction& function) : registers_(function.getRegInfo()) {
        addFrame(function.getFrameInfo());
        for (const auto& [physical, virt] : registers_.liveins())
            add(physical.id(), virt.id());
        if (const llvm::MachineJumpTableInfo* tables = function.getJumpTableInfo())
            for (const llvm::MachineJumpTableEntry& table : tables->getJumpTables())
                for (const llvm::MachineBasicBlock* target : table.MBBs)
                    add(target);
        for (const llvm::MachineBasicBlock& block : function)
            addBlock(block);
    }

private:
    void addFrame(const llvm::MachineFrameInfo& frame) {
        for (int slot = frame.getObjectIndexBegin(); slot < frame.getObjectIndexEnd(); ++slot) {
            add(slot, frame.getStackID(slot));
            if (!frame.isDeadObjectIndex(slot))
                add(frame.getObjectSize(slot), frame.getObjectOffset(slot),
                    frame.getObjectAlign(slot).value());
        }
    }

    void addBlock(const llvm::MachineBasicBlock& block) {
        add(block.getNumber(), block.getBasicBlock(), block.getAlignment().value(), block.hasAddressTaken());
        for (const llvm::MachineBasicBlock* predecessor : block.predecessors())
            add(predecessor);
        // NOLINTNEXTLINE(readability-qualified-auto): it is a pointer only in some versions
        for (auto successor = block.succ_begin(); successor != block.succ_end(); ++successor)
            add(*successor, compat::edgeProbability(block, successor));
        if (registers_.tracksLiveness())
            for (const auto& live : block.liveins())
                add(static_cast<unsigned>(live.PhysReg), live.LaneMask.getAsInteger());
        for (const llvm::MachineInstr& instruction : block.instrs()) {
            add(instruction.getOpcode(), instruction.getFlags(), instruction.getDebugLoc().get(),
                instruction.peekDebugInstrNum());
            for (const llvm::MachineOperand& operand : instruction.operands())
                addOperand(operand);
            for (const llvm::MachineMemOperand* access : instruction.memoperands())
                add(access, access->getFlags(), access->getOffset(), access->getBaseAlign().value(),
                    access->getOpaqueValue());
        }
    }

    void addOperand(const llvm::MachineOperand& operand) {
        if (operand.isImm()) {
            add(operand.getImm());
        } else if (operand.isReg()) {
            addRegister(operand);
        } else {
            add(static_cast<std::size_t>(llvm::hash_value(operand)));
        }
    }

    void addRegister(const llvm::MachineOperand& operand) {
        const llvm::Register reg = operand.getReg();
        unsigned flags = operand.getSubReg();
        for (const bool flag : {operand.isDef(), operand.isImplicit(), operand.isKill(), operand.isDead(),
                                operand.isUndef(), operand.isTied(), operand.isEarlyClobber(),
                                operand.isInternalRead(), reg.isPhysical() && operand.isRenamable()})
            flags = flags << 1 | static_cast<unsigned>(flag);
        add(std::uint64_t{reg.id()} << 32 | flags);
        if (reg.isVirtual())
            add(registers_.getRegClassOrRegBank(reg).getOpaqueValue(),
                registers_.getType(reg).getUniqueRAWLLTData());
    }

    const llvm::MachineRegisterInfo& registers_;
};

} // namespace

Fingerprint fingerprint(const llvm::MachineFunction& function) {
    return MachineHasher(function).result();
}

} // namespace irscope::worker
