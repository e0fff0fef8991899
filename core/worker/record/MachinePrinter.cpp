#include "core/worker/record/MachinePrinter.h"

#include "core/worker/Compat.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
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

/// Into the block's heading and its instructions. The brace that closes a bundle goes with the last of them.
llvm::SmallVector<llvm::StringRef> cutIntoPieces(llvm::StringRef block) {
    llvm::SmallVector<llvm::StringRef> pieces;
    const char* start = block.begin();
    for (llvm::StringRef rest = block; !rest.empty(); rest = rest.split('\n').second)
        if (MachinePrinter::startsInstruction(rest.split('\n').first)) {
            pieces.emplace_back(start, rest.begin() - start);
            start = rest.begin();
        }
    pieces.emplace_back(start, block.end() - start);
    return pieces;
}

} // namespace

bool MachinePrinter::startsInstruction(llvm::StringRef line) {
    const llvm::StringRef content = line.drop_while([](char letter) { return letter == ' '; });
    return content.size() < line.size() && !content.empty() && content != "}" && content[0] != ';' &&
           content.take_front(11) != "successors:" && content.take_front(8) != "liveins:";
}

void MachinePrinter::forget() {
    if (std::exchange(function_, nullptr) == nullptr)
        return;
    texts_.clear();
    storage_.Reset();
}

/// `MachineFunction::print` would number the whole module's metadata each time.
std::string MachinePrinter::print(const llvm::MachineFunction& function, llvm::ArrayRef<Fingerprint> pieces) {
    if (function_ != &function) {
        forget();
        function_ = &function;
        slots_ = numbering_.slotsFor(function.getFunction());
    }

    llvm::SmallString<512> header;
    llvm::raw_svector_ostream out(header);
    printHeader(out, function);
    std::string text = numbering_.translate(header);
    text.reserve(lastSize_ + lastSize_ / 8);
    for (const llvm::MachineBasicBlock& block : function) {
        const llvm::ArrayRef<Fingerprint> ofBlock = pieces.take_front(1 + block.size());
        pieces = pieces.drop_front(ofBlock.size());
        text += '\n';
        if (const std::size_t start = text.size(); !appendRemembered(block, ofBlock, text)) {
            text.resize(start);
            appendAfresh(block, ofBlock, text);
        }
    }
    lastSize_ = text.size();
    return text;
}

/// Fails on a new heading or a new line in a bundle, which LLVM prints only as part of a whole block.
bool MachinePrinter::appendRemembered(const llvm::MachineBasicBlock& block,
                                      llvm::ArrayRef<Fingerprint> pieces, std::string& text) {
    const auto heading = texts_.find(pieces.front());
    if (heading == texts_.end())
        return false;
    text += heading->second;
    for (const llvm::MachineInstr& instruction : block.instrs()) {
        pieces = pieces.drop_front();
        llvm::StringRef& line = texts_[pieces.front()];
        if (line.empty() && instruction.isBundled())
            return false;
        if (line.empty())
            line = llvm::StringRef(printInstruction(instruction)).copy(storage_);
        text += line;
    }
    return true;
}

void MachinePrinter::appendAfresh(const llvm::MachineBasicBlock& block, llvm::ArrayRef<Fingerprint> pieces,
                                  std::string& text) {
    for (const llvm::MachineInstr& instruction : block.instrs())
        introduceNodes(instruction);
    std::string printed;
    llvm::raw_string_ostream out(printed);
    out.SetBuffered();
    block.print(out, *slots_, nullptr, /*IsStandalone=*/true);
    out.flush();
    printed = numbering_.translate(printed);
    text += printed;

    const llvm::SmallVector<llvm::StringRef> texts = cutIntoPieces(printed);
    if (texts.size() != pieces.size() ||
        block.getIrrLoopHeaderWeight()) // which is printed after the last line
        return;
    for (const auto& [piece, pieceText] : llvm::zip(pieces, texts))
        if (llvm::StringRef& known = texts_[piece]; known.empty())
            known = pieceText.copy(storage_);
}

std::string MachinePrinter::printInstruction(const llvm::MachineInstr& instruction) {
    introduceNodes(instruction);
    llvm::SmallString<256> line("  ");
    llvm::raw_svector_ostream out(line);
    instruction.print(out, *slots_, /*IsStandalone=*/true, /*SkipOpers=*/false, /*SkipDebugLoc=*/false,
                      /*AddNewLine=*/true, function_->getSubtarget().getInstrInfo());
    return numbering_.translate(line);
}

void MachinePrinter::introduceNodes(const llvm::MachineInstr& instruction) {
    const auto introduce = [this](const llvm::MDNode* node) { numbering_.introduce(node); };
    introduce(instruction.getDebugLoc().get());
    compat::forEachMachineAttachment(instruction, introduce);
    for (const llvm::MachineOperand& operand : instruction.operands())
        if (operand.isMetadata())
            introduce(operand.getMetadata());
}

} // namespace irscope::worker
