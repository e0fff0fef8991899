// The fingerprints of machine code. They must cover all that MachinePrinter prints.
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
    explicit MachineHasher(const llvm::MachineFunction& function)
        : function_(function), registers_(function.getRegInfo()) {}

    void addHeader() {
        const llvm::MachineFrameInfo& frame = function_.getFrameInfo();
        for (int slot = frame.getObjectIndexBegin(); slot < frame.getObjectIndexEnd(); ++slot) {
            add(slot, frame.getStackID(slot));
            if (!frame.isDeadObjectIndex(slot))
                add(frame.getObjectSize(slot), frame.getObjectOffset(slot),
                    frame.getObjectAlign(slot).value());
        }
        for (const auto& [physical, virt] : registers_.liveins())
            add(physical.id(), virt.id());
        if (const llvm::MachineJumpTableInfo* tables = function_.getJumpTableInfo())
            for (const llvm::MachineJumpTableEntry& table : tables->getJumpTables())
                for (const llvm::MachineBasicBlock* target : table.MBBs)
                    add(target->getNumber());
    }

    void addHeading(const llvm::MachineBasicBlock& block) {
        add(&block, block.getNumber(), block.getBasicBlock(), block.getAlignment().value(),
            block.hasAddressTaken(), block.isEHPad(), compat::callFrameSizeOf(block), block.pred_size(),
            block.succ_size(), block.hasSuccessorProbabilities());
        for (const llvm::MachineBasicBlock* predecessor : block.predecessors())
            add(predecessor->getNumber());
        // NOLINTNEXTLINE(readability-qualified-auto): it is a pointer only in some versions
        for (auto successor = block.succ_begin(); successor != block.succ_end(); ++successor)
            add((*successor)->getNumber(), compat::edgeProbability(block, successor));
        if (registers_.tracksLiveness())
            for (const auto& live : block.liveins())
                add(static_cast<unsigned>(live.PhysReg), live.LaneMask.getAsInteger());
    }

    void addInstruction(const llvm::MachineInstr& instruction) {
        add(std::uint64_t{instruction.getOpcode()} << 32 | instruction.getFlags(),
            instruction.getDebugLoc().getAsMDNode(), instruction.peekDebugInstrNum());
        for (const llvm::MachineOperand& operand : instruction.operands())
            addOperand(operand);
        for (const llvm::MachineMemOperand* access : instruction.memoperands()) {
            add(access, access->getFlags(), access->getOffset(), access->getBaseAlign().value(),
                access->getOpaqueValue(), access->getMemoryType().getUniqueRAWLLTData());
            if (const auto* slot =
                    llvm::dyn_cast_or_null<llvm::FixedStackPseudoSourceValue>(access->getPseudoValue()))
                addSlot(slot->getFrameIndex());
        }
        add(instruction.getPreInstrSymbol(), instruction.getPostInstrSymbol());
        compat::forEachMachineAttachment(instruction, [this](const llvm::MDNode* node) { add(node); });
    }

private:
    void addOperand(const llvm::MachineOperand& operand) {
        if (operand.isReg()) {
            addRegister(operand);
            return;
        }
        add(operand.getType() | operand.getTargetFlags() << 8);
        if (operand.isImm())
            add(operand.getImm());
        else if (operand.isMBB())
            add(operand.getMBB()->getNumber());
        else if (operand.isFI())
            addSlot(operand.getIndex());
        else if (operand.isRegMask())
            add(operand.getRegMask());
        else
            add(static_cast<std::size_t>(llvm::hash_value(operand)));
    }

    /// Fixed slots are numbered from the newest, and the others are named after their variable.
    void addSlot(int slot) {
        const llvm::MachineFrameInfo& frame = function_.getFrameInfo();
        add(slot, frame.getObjectIndexBegin());
        if (slot >= 0 && slot < frame.getObjectIndexEnd())
            add(frame.getObjectAllocation(slot));
    }

    void addRegister(const llvm::MachineOperand& operand) {
        const llvm::Register reg = operand.getReg();
        unsigned flags = operand.getSubReg();
        for (const bool flag :
             {operand.isDef(), operand.isImplicit(), operand.isKill(), operand.isDead(), operand.isUndef(),
              operand.isTied(), operand.isEarlyClobber(), operand.isInternalRead(), operand.isDebug(),
              reg.isPhysical() && operand.isRenamable(), true})
            flags = flags << 1 | static_cast<unsigned>(flag);
        add(std::uint64_t{reg.id()} << 32 | flags);
        if (reg.isVirtual())
            add(registers_.getRegClassOrRegBank(reg).getOpaqueValue(),
                registers_.getType(reg).getUniqueRAWLLTData());
        if (operand.isTied() && operand.isUse())
            add(operand.getParent()->findTiedOperandIdx(operand.getParent()->getOperandNo(&operand)));
    }

    const llvm::MachineFunction& function_;
    const llvm::MachineRegisterInfo& registers_;
};

} // namespace

Fingerprint fingerprint(const llvm::MachineFunction& function, std::vector<Fingerprint>& pieces) {
    pieces.clear();
    MachineHasher whole(function);
    whole.addHeader();
    for (const llvm::MachineBasicBlock& block : function) {
        MachineHasher heading(function);
        heading.addHeading(block);
        whole.add(pieces.emplace_back(heading.key()));
        for (const llvm::MachineInstr& instruction : block.instrs()) {
            MachineHasher line(function);
            line.addInstruction(instruction);
            whole.add(pieces.emplace_back(line.key()));
        }
    }
    return whole.result();
}

} // namespace irscope::worker
