#include "core/worker/record/FunctionPrinter.h"

#include "core/worker/Compat.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <charconv>

namespace irscope::worker {
namespace {

constexpr std::size_t kMaxStorageBytes = 4 << 20;
constexpr std::size_t kCommentColumn = 50;
constexpr std::size_t kBytesPerLine = 96;

bool isNameLetter(char letter) {
    return llvm::isAlnum(letter) || letter == '.' || letter == '_' || letter == '-';
}

/// Of the name or the quoted string that the text starts with.
std::size_t lengthOfWord(llvm::StringRef text) {
    if (!text.empty() && text.front() == '"')
        return std::min(text.find('"', 1), text.size() - 1) + 1;
    return text.take_while(isNameLetter).size();
}

} // namespace

void FunctionPrinter::forget() {
    headers_.clear();
    lines_.clear();
    storage_.Reset();
}

void FunctionPrinter::learnHeader(const llvm::Function& function, llvm::StringRef text) {
    if (storage_.getBytesAllocated() > kMaxStorageBytes)
        forget();
    if (const auto [header, isNew] = headers_.try_emplace(shapeOfHeader(function)); isNew)
        header->second = text.take_front(text.find("{\n") + 1).copy(storage_);
}

std::optional<std::string> FunctionPrinter::print(const llvm::Function& function) {
    const auto header = headers_.find(shapeOfHeader(function));
    if (header == headers_.end() || header->second.empty() || storage_.getBytesAllocated() > kMaxStorageBytes)
        return std::nullopt;

    nameLocals(function);
    slots_.reset();
    std::string text;
    text.reserve(header->second.size() + names_.size() * kBytesPerLine);
    text += header->second;
    for (const llvm::BasicBlock& block : function) {
        appendLabel(block, text);
        for (const llvm::Instruction& instruction : block) {
            if (!appendInstruction(instruction, text)) {
                header->second = {};
                return std::nullopt;
            }
        }
    }
    text += "}\n";
    return text;
}

void FunctionPrinter::nameLocals(const llvm::Function& function) {
    names_.clear();
    nameStorage_.Reset();
    unsigned slot = 0;
    const auto name = [&](const llvm::Value& value) {
        llvm::StringRef text = value.hasName() ? value.getName() : "";
        if (text.empty()) {
            std::array<char, 10> digits{};
            const char* end = std::to_chars(digits.begin(), digits.end(), slot++).ptr;
            text = llvm::StringRef(digits.data(), end - digits.data()).copy(nameStorage_);
        } else if (llvm::isDigit(text.front()) || !llvm::all_of(text, isNameLetter)) {
            llvm::SmallString<64> quoted;
            llvm::raw_svector_ostream out(quoted);
            value.printAsOperand(out, /*PrintType=*/false);
            text = quoted.substr(1).copy(nameStorage_);
        }
        names_[&value] = text;
    };
    for (const llvm::Argument& argument : function.args())
        name(argument);
    for (const llvm::BasicBlock& block : function) {
        name(block);
        for (const llvm::Instruction& instruction : block)
            if (!instruction.getType()->isVoidTy())
                name(instruction);
    }
}

void FunctionPrinter::appendLabel(const llvm::BasicBlock& block, std::string& text) const {
    const llvm::StringRef name = names_.lookup(&block);
    if (block.hasName() || !block.isEntryBlock())
        text.append("\n").append(name).append(":");
    if (!block.isEntryBlock()) {
        text.append(kCommentColumn - std::min(name.size() + 1, kCommentColumn - 1), ' ');
        const char* separator = "; preds = %";
        for (const llvm::BasicBlock* predecessor : llvm::predecessors(&block))
            text.append(std::exchange(separator, ", %")).append(names_.lookup(predecessor));
        if (llvm::pred_empty(&block))
            text += "; No predecessors!";
    }
    text += '\n';
}

bool FunctionPrinter::appendInstruction(const llvm::Instruction& instruction, std::string& text) {
    Locals locals;
    const Fingerprint shape = shapeOf(instruction, locals);
    auto known = lines_.find(shape);
    if (known == lines_.end()) {
        const std::optional<Line> line =
            cutHoles(printInstruction(instruction), locals, *instruction.getFunction());
        if (!line)
            return false;
        known = lines_.try_emplace(shape, *line).first;
    }
    for (const Piece& piece : known->second.pieces) {
        const llvm::StringRef name = names_.lookup(locals[piece.local]);
        if (name.empty())
            return false; // a value of another function, or of none
        text.append(piece.text).append(name);
    }
    text += known->second.end;
    return true;
}

std::string FunctionPrinter::printInstruction(const llvm::Instruction& instruction) {
    if (!slots_)
        slots_ = numbering_.slotsFor(*instruction.getFunction());
    llvm::SmallString<256> line;
    llvm::raw_svector_ostream out(line);
    compat::printDebugRecords(out, instruction, *slots_);
    instruction.print(out, *slots_);
    out << '\n';

    llvm::SmallVector<llvm::AttributeSet, 1> groups;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        call != nullptr && call->getAttributes().hasFnAttrs())
        groups.push_back(call->getAttributes().getFnAttrs());
    return numbering_.translate(line, groups);
}

/// Fails unless each `%` is clearly either one of the locals or a named type. An unnamed type looks like a
/// value, and is printed so slowly that its function is better printed in one go.
std::optional<FunctionPrinter::Line> FunctionPrinter::cutHoles(llvm::StringRef text, const Locals& locals,
                                                               const llvm::Function& function) {
    llvm::SmallDenseMap<llvm::StringRef, std::uint32_t, 8> localByName;
    for (const auto& local : llvm::enumerate(locals))
        localByName.try_emplace(names_.lookup(local.value()), local.index());

    llvm::SmallVector<Piece, 8> pieces;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find_first_of("%\"", at)) != llvm::StringRef::npos;) {
        const bool isName = text[at] == '%';
        at += isName ? 1 : 0;
        const llvm::StringRef word = text.substr(at, lengthOfWord(text.drop_front(at)));
        if (const auto local = localByName.find(word); isName && local != localByName.end()) {
            pieces.push_back({.text = text.slice(start, at).copy(storage_), .local = local->second});
            start = at + word.size();
        } else if (isName && (word.empty() || llvm::isDigit(word.front()) ||
                              (function.getValueSymbolTable() != nullptr &&
                               function.getValueSymbolTable()->lookup(word) != nullptr))) {
            return std::nullopt;
        }
        at += word.size();
    }
    if (pieces.size() != locals.size())
        return std::nullopt;
    return Line{.pieces = llvm::ArrayRef<Piece>(pieces).copy(storage_),
                .end = text.drop_front(start).copy(storage_)};
}

} // namespace irscope::worker
