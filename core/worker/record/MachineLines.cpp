#include "core/worker/record/MachineLines.h"

#include "core/worker/Compat.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <charconv>

namespace irscope::worker {
namespace {

constexpr llvm::StringLiteral kMask = "<regmask";
constexpr std::size_t kMaxBytesOfOperations = 8 << 20;

/// Its text is the same in any function, and cannot be taken for a register.
bool isPlain(const llvm::MachineOperand& operand) {
    if (operand.isReg())
        return !operand.getReg().isVirtual() ||
               operand.getParent()->getMF()->getRegInfo().getVRegName(operand.getReg()).empty();
    if (operand.isRegMask()) // one that a function has made for itself may be freed
        return llvm::is_contained(
            operand.getParent()->getMF()->getSubtarget().getRegisterInfo()->getRegMasks(),
            operand.getRegMask());
    if (operand.isGlobal())
        return operand.getGlobal()->hasName() &&
               operand.getGlobal()->getName().find_first_of("$%<: ") == llvm::StringRef::npos;
    return operand.isImm() || operand.isFI() || operand.isMBB() || operand.isCImm() || operand.isFPImm() ||
           operand.isPredicate() || operand.isIntrinsicID();
}

/// The first `$vgpr0` or `%12` in the text that is not in a mask; empty if it has none.
llvm::StringRef firstRegisterIn(llvm::StringRef text) {
    for (std::size_t at = 0; (at = text.find_first_of("$%<", at)) < text.size(); ++at) {
        if (text[at] == '<') {
            at = text.substr(at, kMask.size()) == kMask ? std::min(text.find('>', at), text.size()) : at;
            continue;
        }
        const llvm::StringRef name = text.drop_front(at + 1).take_while(
            [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
        if (!name.empty() && (text[at] == '$' || llvm::isDigit(name.front())))
            return text.substr(at, 1 + name.size());
    }
    return {};
}

} // namespace

void MachineLines::forgetAnnotations() {
    annotations_.clear();
    annotationStorage_.Reset();
    if (operationStorage_.getBytesAllocated() > kMaxBytesOfOperations) {
        operations_.clear();
        operationStorage_.Reset();
    }
}

void MachineLines::append(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots,
                          std::string& line) {
    if (!llvm::all_of(instruction.operands(), isPlain)) {
        line += print(instruction, slots);
        return;
    }
    const MachineShape shape = shapeOf(instruction);
    llvm::ArrayRef<llvm::StringRef> between = operations_.lookup(shape.operation);
    const auto annotations = annotations_.find(shape.annotations);
    if (between.empty() || annotations == annotations_.end()) {
        const std::string printed = print(instruction, slots);
        learn(instruction, shape, printed);
        line += printed;
        return;
    }
    for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (!operand.isReg())
            continue;
        line += between.front();
        appendRegister(operand, line);
        between = between.drop_front();
    }
    line.append(between.front()).append(annotations->second);
}

/// Learns nothing unless the registers in the text are exactly those of the operands.
void MachineLines::learn(const llvm::MachineInstr& instruction, MachineShape shape, llvm::StringRef line) {
    llvm::StringRef rest = line.substr(0, std::min(line.find(" debug-location "), line.find(" :: ")));
    annotations_.try_emplace(shape.annotations, line.drop_front(rest.size()).copy(annotationStorage_));
    if (!operations_.lookup(shape.operation).empty())
        return;

    rest = rest.copy(operationStorage_);
    llvm::SmallVector<llvm::StringRef, 16> between;
    for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (!operand.isReg())
            continue;
        std::string expected;
        appendRegister(operand, expected);
        const llvm::StringRef found = firstRegisterIn(rest);
        if (found != expected)
            return;
        between.push_back(rest.take_front(found.begin() - rest.begin()));
        rest = rest.drop_front(found.end() - rest.begin());
    }
    between.push_back(rest);
    if (firstRegisterIn(rest).empty())
        operations_[shape.operation] = llvm::ArrayRef<llvm::StringRef>(between).copy(operationStorage_);
}

void MachineLines::appendRegister(const llvm::MachineOperand& operand, std::string& line) {
    const llvm::Register reg = operand.getReg();
    if (reg.isVirtual()) {
        const unsigned index = reg.id() - llvm::Register::index2VirtReg(0).id();
        std::array<char, 12> digits{'%'};
        line.append(digits.data(), std::to_chars(&digits[1], digits.end(), index).ptr);
        return;
    }
    line += nameOfPhysical(reg, *operand.getParent()->getParent());
}

const std::string& MachineLines::nameOfPhysical(llvm::Register reg, const llvm::MachineBasicBlock& user) {
    std::string& name = physicalNames_[reg.id()];
    if (name.empty())
        llvm::raw_string_ostream(name)
            << llvm::printReg(reg, user.getParent()->getSubtarget().getRegisterInfo());
    return name;
}

void MachineLines::appendLiveIns(const llvm::MachineBasicBlock& block, std::string& text) {
    std::string_view separator = "  liveins: ";
    for (const auto& live : block.liveins()) {
        text.append(std::exchange(separator, ", "))
            .append(nameOfPhysical(llvm::Register(live.PhysReg), block));
        if (!live.LaneMask.all())
            llvm::raw_string_ostream(text) << ":0x" << llvm::PrintLaneMask(live.LaneMask);
    }
    text += '\n';
}

std::string MachineLines::print(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots) {
    introduceNodes(instruction);
    llvm::SmallString<256> line;
    llvm::raw_svector_ostream out(line);
    instruction.print(out, slots, /*IsStandalone=*/true, /*SkipOpers=*/false, /*SkipDebugLoc=*/false,
                      /*AddNewLine=*/false, instruction.getMF()->getSubtarget().getInstrInfo());
    return numbering_.translate(line);
}

void MachineLines::introduceNodes(const llvm::MachineInstr& instruction) {
    const auto introduce = [this](const llvm::MDNode* node) { numbering_.introduce(node); };
    introduce(instruction.getDebugLoc().get());
    compat::forEachMachineAttachment(instruction, introduce);
    for (const llvm::MachineMemOperand* access : instruction.memoperands())
        compat::forEachNodeOfAccess(*access, introduce);
    for (const llvm::MachineOperand& operand : instruction.operands())
        if (operand.isMetadata())
            introduce(operand.getMetadata());
}

} // namespace irscope::worker
