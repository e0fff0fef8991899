// The fingerprints of machine code. They must cover all that MachinePrinter prints.
#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

#include <bit>

namespace irscope::worker {
namespace {

constexpr std::uint64_t kWholeRegister = ~std::uint64_t{0};
constexpr std::uint64_t kRegisterButItsNumber = 0xffff'ffff;

/// An operand starts with 32 bits of subregister, tie and flags, and then has the register's number. Asking
/// for each of them would take most of the time of a fingerprint.
std::uint64_t bitsOf(const llvm::MachineOperand& operand) {
    static_assert(sizeof operand == 32 && std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const void*>(&operand), sizeof bits);
    return bits;
}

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
        add(function_.getConstantPool()->getConstants().size());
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

    /// `registerMask` is applied to the `bitsOf` each register.
    [[gnu::always_inline]] void addOperation(const llvm::MachineInstr& instruction,
                                             std::uint64_t registerMask) {
        add(std::uint64_t{instruction.getOpcode()} << 32 | instruction.getFlags(),
            instruction.peekDebugInstrNum());
        for (const llvm::MachineOperand& operand : instruction.operands()) {
            if (operand.isReg())
                addRegister(operand, registerMask);
            else if (operand.isImm())
                add(operand.getImm(), operand.getTargetFlags());
            else
                add(fingerprintOf(operand));
        }
        const auto addIfThere = [this](const void* extra) {
            if (extra != nullptr)
                add(extra);
        };
        addIfThere(instruction.getPreInstrSymbol());
        addIfThere(instruction.getPostInstrSymbol());
        compat::forEachMachineAttachment(instruction, addIfThere);
    }

    [[gnu::always_inline]] void addAnnotations(const llvm::MachineInstr& instruction) {
        add(instruction.getDebugLoc().getAsMDNode());
        for (const llvm::MachineMemOperand* access : instruction.memoperands()) {
            add(access, access->getFlags(), access->getOffset(), access->getBaseAlign().value(),
                access->getOpaqueValue(), access->getMemoryType().getUniqueRAWLLTData());
            compat::forEachNodeOfAccess(*access, [this](const llvm::MDNode* node) { add(node); });
            if (const auto* slot =
                    llvm::dyn_cast_or_null<llvm::FixedStackPseudoSourceValue>(access->getPseudoValue()))
                add(fingerprintOfSlot(slot->getFrameIndex()));
        }
    }

private:
    Fingerprint fingerprintOf(const llvm::MachineOperand& operand) const {
        Hasher hasher;
        hasher.add(operand.getType(), operand.getTargetFlags());
        if (operand.isMBB())
            hasher.add(operand.getMBB()->getNumber());
        else if (operand.isFI())
            hasher.add(fingerprintOfSlot(operand.getIndex()));
        else if (operand.isRegMask())
            hasher.add(operand.getRegMask());
        else if (operand.isGlobal())
            hasher.add(operand.getGlobal(), operand.getOffset());
        else
            hasher.add(static_cast<std::size_t>(llvm::hash_value(operand)));
        return hasher.result();
    }

    /// Fixed slots are numbered from the newest, and the others are named after their variable.
    Fingerprint fingerprintOfSlot(int slot) const {
        const llvm::MachineFrameInfo& frame = function_.getFrameInfo();
        Hasher hasher;
        hasher.add(slot, frame.getObjectIndexBegin());
        if (slot >= 0 && slot < frame.getObjectIndexEnd())
            hasher.add(frame.getObjectAllocation(slot));
        return hasher.result();
    }

    void addRegister(const llvm::MachineOperand& operand, std::uint64_t mask) {
        const llvm::Register reg = operand.getReg();
        if (reg.isVirtual())
            add(bitsOf(operand) & mask, registers_.getRegClassOrRegBank(reg).getOpaqueValue(),
                registers_.getType(reg).getUniqueRAWLLTData());
        else
            add(bitsOf(operand) & mask, reg.isValid());
    }

    const llvm::MachineFunction& function_;
    const llvm::MachineRegisterInfo& registers_;
};

void resize(MachinePieces& pieces, std::size_t size) {
    pieces.fingerprints.resize(size);
    pieces.addresses.resize(size);
    pieces.opcodes.resize(size);
}

} // namespace

Fingerprint fingerprint(const llvm::MachineFunction& function, MachinePieces& pieces) {
    constexpr std::size_t kLead = 8;
    pieces.blockEnds.clear();
    pieces.instructions = 0;
    Hasher whole;
    std::size_t count = 0;
    // The pieces of the last call are overwritten. Until then they tell the processor what to fetch ahead.
    const auto addPiece = [&](const Hasher& piece, const void* address, unsigned opcode)
                              __attribute__((always_inline)) {
                                  if (count + kLead >= pieces.addresses.size())
                                      resize(pieces, count + count / 8 + 2 * kLead);
                                  __builtin_prefetch(pieces.addresses[count + kLead]);
                                  whole.add(pieces.fingerprints[count] = piece.key());
                                  pieces.addresses[count] = address;
                                  pieces.opcodes[count++] = opcode;
                              };
    MachineHasher header(function);
    header.addHeader();
    addPiece(header, &function, 0);
    for (const llvm::MachineBasicBlock& block : function) {
        MachineHasher heading(function);
        heading.addHeading(block);
        addPiece(heading, &block, 0);
        for (const llvm::MachineInstr& instruction : block.instrs()) {
            if (const llvm::MachineInstr* next = instruction.getNextNode()) {
                __builtin_prefetch(next->operands_begin());
                __builtin_prefetch(next->operands_end());
            }
            MachineHasher line(function);
            line.addOperation(instruction, kWholeRegister);
            line.addAnnotations(instruction);
            addPiece(line, &instruction, instruction.getOpcode());
            pieces.instructions += instruction.isDebugInstr() || instruction.isBundle() ? 0 : 1;
        }
        pieces.blockEnds.push_back(count);
    }
    resize(pieces, count);
    return whole.result();
}

MachineShape shapeOf(const llvm::MachineInstr& instruction) {
    MachineHasher operation(*instruction.getMF());
    operation.addOperation(instruction, kRegisterButItsNumber);
    for (const llvm::MachineOperand& operand : instruction.operands())
        if (operand.isGlobal())
            operation.add(operand.getGlobal()->getName());
    operation.add(static_cast<bool>(instruction.getDebugLoc())); // it is led in by a comma
    MachineHasher annotations(*instruction.getMF());
    annotations.addAnnotations(instruction);
    return {.operation = operation.key(), .annotations = annotations.key()};
}

} // namespace irscope::worker
