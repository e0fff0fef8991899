#include "core/worker/record/FunctionPrinter.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Concealed.h"
#include "core/worker/record/FunctionLayout.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <charconv>

namespace irscope::worker {
namespace {

constexpr std::size_t kMaxStorageBytes = 8 << 20;
constexpr std::size_t kCommentColumn = 50;

constexpr auto kNameLetters = [] {
    std::array<bool, 256> table{};
    for (const unsigned char letter :
         std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"))
        table.at(letter) = true;
    return table;
}();

bool isNameLetter(char letter) {
    return kNameLetters[static_cast<unsigned char>(letter)];
}

/// Of the name or the quoted string that the text starts with.
std::size_t lengthOfWord(llvm::StringRef text) {
    if (!text.empty() && text.front() == '"')
        return std::min(text.find('"', 1), text.size() - 1) + 1;
    return text.take_while(isNameLetter).size();
}

/// They come first, and are indented further than their instruction.
std::uint32_t countDebugRecords(llvm::StringRef text) {
    std::uint32_t count = 0;
    for (; text.take_front(3) == "   "; text = text.split('\n').second)
        ++count;
    return count;
}

} // namespace

void FunctionPrinter::forget() {
    headers_.clear();
    lines_.clear();
    storage_.Reset();
}

bool FunctionPrinter::print(const llvm::Function& function, protocol::Change& change) {
    if (storage_.getBytesAllocated() > kMaxStorageBytes)
        forget();
    const auto [header, isNew] = headers_.try_emplace(shapeOfHeader(function));
    if (isNew)
        header->second = printHeader(function);
    if (header->second.empty())
        return false;

    lookUpLines(function);
    nameLocals(function);
    slots_.reset();
    text_ = header->second;
    protocol::Layout layout{.lineIds = std::vector<std::uint32_t>(header->second.count('\n') + 1)};
    layout.lineIds.reserve(2 * locals_.size());
    ValueIds::Walk walk(ids_, function);
    for (const llvm::BasicBlock& block : function) {
        if (!appendBlock(block, walk, layout)) {
            header->second = {};
            return false;
        }
    }
    text_ += "}\n";
    layout.lineIds.push_back(0);
    change.text = text_.str();
    change.layout = std::move(layout);
    return true;
}

/// Up to the opening brace.
llvm::StringRef FunctionPrinter::printHeader(const llvm::Function& function) {
    const auto printed = printAlone(*function.getParent(), [&](llvm::raw_ostream& out) {
        auto& body = const_cast<llvm::Function&>(function);
        const Concealed<llvm::Function::BasicBlockListType> blocks(std::next(body.begin()), body.end());
        const Concealed<llvm::BasicBlock::InstListType> instructions(body.front().begin(),
                                                                     body.front().end());
        static_cast<const llvm::Value&>(function).print(out, numbering_.slots());
    });
    const llvm::AttributeSet group = function.getAttributes().getFnAttrs();
    const std::string text = numbering_.translate(
        printed.str().ltrim('\n'),
        group.hasAttributes() ? llvm::ArrayRef(group) : llvm::ArrayRef<llvm::AttributeSet>());
    return llvm::StringRef(text).take_front(text.find("{\n") + 1).copy(storage_);
}

void FunctionPrinter::nameLocals(const llvm::Function& function) {
    // Its size suits this function, so that it stays in the cache and need not grow.
    locals_ = decltype(locals_)(lookups_.size() + lookups_.size() / 4 + function.arg_size());
    nameStorage_.Reset();
    if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable()) {
        for (const llvm::ValueName& entry : *table) {
            llvm::StringRef name = entry.getKey();
            if (llvm::isDigit(name.front()) ||
                !llvm::all_of(name, [](char each) { return isNameLetter(each); })) {
                llvm::SmallString<64> quoted;
                llvm::raw_svector_ostream out(quoted);
                entry.getValue()->printAsOperand(out, /*PrintType=*/false);
                name = quoted.substr(1).copy(nameStorage_);
            }
            locals_[entry.getValue()].name = name;
        }
    }

    unsigned slot = 0;
    const auto number = [&](const llvm::Value& value) {
        if (value.hasName())
            return;
        constexpr std::size_t kMostDigits = 10;
        char* digits = nameStorage_.Allocate<char>(kMostDigits);
        locals_[&value].name =
            llvm::StringRef(digits, std::to_chars(digits, digits + kMostDigits, slot++).ptr - digits);
    };
    for (const llvm::Argument& argument : function.args())
        number(argument);
    for (std::uint32_t index = 0; const llvm::BasicBlock& block : function) {
        number(block);
        locals_[&block].blockIndex = index++;
        for (const llvm::Instruction& instruction : block)
            if (!instruction.getType()->isVoidTy())
                number(instruction);
    }
}

bool FunctionPrinter::appendBlock(const llvm::BasicBlock& block, ValueIds::Walk& walk,
                                  protocol::Layout& layout) {
    std::vector<std::uint32_t>& ids = layout.lineIds;
    appendLabel(block);
    if (!block.isEntryBlock())
        ids.push_back(0); // for the empty line above it
    protocol::Block& entry = layout.blocks.emplace_back();
    entry.firstLine = ids.size();
    if (hasLabelLine(block))
        ids.push_back(walk.idOf(block));

    for (const llvm::Instruction& instruction : block) {
        const Line* line = appendInstruction(instruction);
        if (line == nullptr)
            return false;
        for (std::uint32_t index = 0; index < line->lineCount; ++index)
            ids.push_back(index == line->linesAbove ? walk.idOf(instruction) : 0);
    }
    entry.lineCount = ids.size() - entry.firstLine;
    if (!block.empty() && block.back().isTerminator())
        for (const llvm::BasicBlock* successor : llvm::successors(&block))
            entry.successors.push_back(locals_.lookup(successor).blockIndex);
    return true;
}

void FunctionPrinter::appendLabel(const llvm::BasicBlock& block) {
    const llvm::StringRef name = nameOf(&block);
    if (hasLabelLine(block))
        text_.append({"\n", name, ":"});
    if (!block.isEntryBlock()) {
        text_.append(kCommentColumn - std::min(name.size() + 1, kCommentColumn - 1), ' ');
        const char* separator = "; preds = %";
        for (const llvm::BasicBlock* predecessor : llvm::predecessors(&block))
            text_.append({std::exchange(separator, ", %"), nameOf(predecessor)});
        if (llvm::pred_empty(&block))
            text_ += "; No predecessors!";
    }
    text_ += '\n';
}

/// The table is seldom in the processor's cache. In a loop of their own, the look-ups wait for it together.
void FunctionPrinter::lookUpLines(const llvm::Function& function) {
    lookups_.clear();
    localsOfLines_.clear();
    nextLookup_ = 0;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        llvm::SmallVector<const llvm::Value*, 8> locals;
        const Fingerprint shape = shapeOf(instruction, locals);
        lookups_.push_back({.shape = shape,
                            .firstLocal = static_cast<std::uint32_t>(localsOfLines_.size()),
                            .localCount = static_cast<std::uint32_t>(locals.size())});
        localsOfLines_.append(locals);
    }
    for (Lookup& lookup : lookups_) {
        lookup.line = lines_.lookup(lookup.shape);
        __builtin_prefetch(lookup.line.pieces.data());
        __builtin_prefetch(lookup.line.end.data());
    }
}

const FunctionPrinter::Line* FunctionPrinter::appendInstruction(const llvm::Instruction& instruction) {
    auto& [shape, firstLocal, localCount, line] = lookups_[nextLookup_++];
    const Locals locals = Locals(localsOfLines_).slice(firstLocal, localCount);
    if (line.end.empty()) {
        Line& known = lines_[shape];
        if (known.end.empty())
            known =
                cutHoles(printInstruction(instruction), locals, *instruction.getFunction()).value_or(Line());
        line = known;
    }
    for (const Piece& piece : line.pieces) {
        const llvm::StringRef name = nameOf(locals[piece.local]);
        if (name.empty())
            return nullptr; // a value of another function, or of none
        text_ += piece.text;
        text_ += name;
    }
    text_ += line.end;
    return line.end.empty() ? nullptr : &line;
}

std::string FunctionPrinter::printInstruction(const llvm::Instruction& instruction) {
    if (!slots_)
        slots_ = numbering_.slotsFor(*instruction.getFunction());
    const auto line = printAlone(*instruction.getModule(), [&](llvm::raw_ostream& out) {
        compat::printDebugRecords(out, instruction, *slots_);
        instruction.print(out, *slots_);
        out << '\n';
    });

    llvm::SmallVector<llvm::AttributeSet, 1> groups;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        call != nullptr && call->getAttributes().hasFnAttrs())
        groups.push_back(call->getAttributes().getFnAttrs());
    return numbering_.translate(line, groups);
}

/// Fails unless each `%` is clearly either one of the locals or a named type. An unnamed type looks like a
/// value, and is printed so slowly that its function is better printed in one go.
std::optional<FunctionPrinter::Line> FunctionPrinter::cutHoles(llvm::StringRef text, Locals locals,
                                                               const llvm::Function& function) {
    llvm::SmallDenseMap<llvm::StringRef, std::uint32_t, 8> localByName;
    for (const auto& local : llvm::enumerate(locals))
        localByName.try_emplace(nameOf(local.value()), local.index());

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
                .end = text.drop_front(start).copy(storage_),
                .linesAbove = countDebugRecords(text),
                .lineCount = static_cast<std::uint32_t>(text.count('\n'))};
}

} // namespace irscope::worker
