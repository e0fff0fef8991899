#include "core/worker/record/MachinePrinter.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Concealed.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace irscope::worker {
namespace {

using ConcealedInstructions = Concealed<llvm::ilist<llvm::MachineInstr, llvm::ilist_sentinel_tracking<true>>>;

/// The only part of a block's heading that LLVM prints after the instructions.
constexpr std::string_view kWeightComment = "  ; Irreducible loop header weight";

} // namespace

void MachinePrinter::forget() {
    if (std::exchange(function_, nullptr) == nullptr)
        return;
    lines_.forgetAnnotations();
    pieces_.clear();
    text_.clear();
}

void MachinePrinter::finishCopying() {
    text_.append(lastText_, copyBegin_, copyEnd_ - copyBegin_);
    copyBegin_ = copyEnd_;
}

void MachinePrinter::addPiece(Fingerprint fingerprint, std::uint32_t earlier, auto write) {
    Piece& piece = pieces_.emplace_back();
    piece.fingerprint = fingerprint;
    piece.begin = static_cast<std::uint32_t>(text_.size()) + copyEnd_ - copyBegin_;
    piece.line = lineCount_;
    if (earlier < lastPieces_.size() && lastPieces_[earlier].fingerprint == fingerprint) {
        const Piece& same = lastPieces_[earlier];
        if (same.begin != copyEnd_) {
            finishCopying();
            copyBegin_ = same.begin;
        }
        copyEnd_ = same.end;
        piece.end = piece.begin + same.end - same.begin;
        piece.newlines = same.newlines;
    } else {
        finishCopying();
        write();
        piece.end = text_.size();
        for (std::size_t at = piece.begin; (at = text_.find('\n', at)) != std::string::npos; ++at)
            ++piece.newlines;
    }
    lineCount_ += piece.newlines;
}

/// `MachineFunction::print` would number the whole module's metadata each time.
bool MachinePrinter::print(const llvm::MachineFunction& function,
                           const std::vector<Fingerprint>& fingerprints,
                           const std::vector<std::uint32_t>& earlier) {
    if (function_ != &function) {
        forget();
        function_ = &function;
        slots_ = numbering_.slotsFor(function.getFunction());
    }
    text_.swap(lastText_);
    text_.clear();
    pieces_.swap(lastPieces_);
    pieces_.clear();
    lineCount_ = copyBegin_ = copyEnd_ = 0;
    const auto addNext = [&](auto write) {
        addPiece(fingerprints[pieces_.size()], earlier[pieces_.size()], write);
    };

    addNext([&] { text_ += printHeader(); });
    for (const llvm::MachineBasicBlock& block : function) {
        addNext([&] {
            const std::string heading = printHeading(block);
            text_.append("\n").append(heading, 0, heading.find(kWeightComment));
        });
        ++pieces_.back().line;
        for (const llvm::MachineInstr& instruction : block.instrs())
            addNext([&] { addInstruction(instruction); });
        if (block.getIrrLoopHeaderWeight()) {
            const std::string heading = printHeading(block);
            const llvm::StringRef weight = llvm::StringRef(heading).substr(heading.find(kWeightComment));
            finishCopying();
            text_ += weight;
            lineCount_ += weight.count('\n');
        }
    }
    finishCopying();
    return text_ != lastText_;
}

/// A fingerprint covers the flags that tell an instruction's place in its bundle.
void MachinePrinter::addInstruction(const llvm::MachineInstr& instruction) {
    const bool isInside = instruction.isBundledWithPred();
    text_.append(isInside ? 4 : 2, ' ');
    lines_.append(instruction, *slots_, text_);
    if (isInside != instruction.isBundledWithSucc())
        text_ += isInside ? "\n  }" : " {";
    text_ += '\n';
}

std::string MachinePrinter::printHeading(const llvm::MachineBasicBlock& block) {
    auto& list = const_cast<llvm::MachineBasicBlock&>(block);
    const ConcealedInstructions instructions(list.instr_begin(), list.instr_end());
    if (block.livein_empty() || !function_->getRegInfo().tracksLiveness() || block.getIrrLoopHeaderWeight())
        return printBlock(block);

    // LLVM is slow to print hundreds of live registers, and leaves them out where liveness is not tracked.
    constexpr auto kTracksLiveness = llvm::MachineFunctionProperties::Property::TracksLiveness;
    list.getParent()->getProperties().reset(kTracksLiveness);
    std::string heading = printBlock(block);
    list.getParent()->getProperties().set(kTracksLiveness);
    if (heading.ends_with("\n\n"))
        heading.pop_back();
    lines_.appendLiveIns(block, heading);
    return heading;
}

std::string MachinePrinter::printAfresh() {
    std::string text = printHeader();
    for (const llvm::MachineBasicBlock& block : *function_) {
        for (const llvm::MachineInstr& instruction : block.instrs())
            lines_.introduceNodes(instruction);
        text += '\n' + printBlock(block);
    }
    return text;
}

std::string MachinePrinter::printHeader() {
    llvm::SmallString<512> text;
    llvm::raw_svector_ostream out(text);
    out << "# Machine code for function ";
    llvm::printEscapedString(function_->getName(), out);
    out << '\n';
    function_->getFrameInfo().print(*function_, out);
    if (const llvm::MachineJumpTableInfo* tables = function_->getJumpTableInfo())
        tables->print(out);
    function_->getConstantPool()->print(out);

    const llvm::TargetRegisterInfo* target = function_->getSubtarget().getRegisterInfo();
    const char* separator = "Function Live Ins: ";
    for (const auto& [physical, virt] : function_->getRegInfo().liveins()) {
        out << std::exchange(separator, ", ") << llvm::printReg(physical, target);
        if (virt.isValid())
            out << " in " << llvm::printReg(virt, target);
    }
    if (!function_->getRegInfo().livein_empty())
        out << '\n';
    return numbering_.translate(text);
}

std::string MachinePrinter::printBlock(const llvm::MachineBasicBlock& block) {
    llvm::SmallString<512> text;
    llvm::raw_svector_ostream out(text);
    block.print(out, *slots_, nullptr, /*IsStandalone=*/true);
    return numbering_.translate(text);
}

} // namespace irscope::worker
