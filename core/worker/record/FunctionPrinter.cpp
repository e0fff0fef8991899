#include "core/worker/record/FunctionPrinter.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Concealed.h"
#include "core/worker/record/FunctionLayout.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope::worker {
namespace {

constexpr std::size_t kMaxStorageBytes = 8 << 20;
constexpr llvm::StringLiteral kSpacesBeforeComment = "                                                  ";

/// Of the name or the quoted string that the text starts with.
std::size_t lengthOfWord(llvm::StringRef text) {
    if (!text.empty() && text.front() == '"')
        return std::min(text.find('"', 1), text.size() - 1) + 1;
    return text.take_while(isNameLetter).size();
}

/// The place after the first `@` that is in no string.
std::size_t startOfName(llvm::StringRef header) {
    std::size_t at = header.find("define ");
    while ((at = header.find_first_of("@\"", at)) < header.size() && header[at] == '"')
        at += lengthOfWord(header.drop_front(at));
    return at + 1;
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
    withoutHoles_.clear();
    lines_.clear();
    storage_.Reset();
}

bool FunctionPrinter::print(const llvm::Function& function, protocol::Change& change) {
    if (storage_.getBytesAllocated() > kMaxStorageBytes)
        forget();
    // A comdat is printed in another way if it has the function's name, and the shape leaves the other two
    // out.
    const llvm::StringRef name = function.getName();
    const bool sharesHeader =
        needsNoQuotes(name) && !function.hasComdat() && !function.hasGC() && !function.hasPartition();
    const Fingerprint shape = shapeOfHeader(function, /*withName=*/!sharesHeader);
    if (withoutHoles_.contains({&function, shape}))
        return false;
    auto& [beforeName, afterName] = headers_[shape];
    if (beforeName.empty()) {
        const llvm::StringRef header = printHeader(function);
        beforeName = sharesHeader ? header.take_front(startOfName(header)) : header;
        afterName = header.substr(beforeName.size() + name.size());
    }
    text_.clear();
    for (const llvm::StringRef part : {beforeName, sharesHeader ? name : llvm::StringRef(), afterName})
        text_.append(part);

    lookUpLines(function);
    const std::size_t valueCount = lookups_.size() + function.size() + function.arg_size();
    names_.read(function, valueCount);
    slots_.reset();
    protocol::Layout layout{.lineIds = std::vector<std::uint32_t>(text_.text().count('\n') + 1)};
    layout.lineIds.reserve(valueCount + valueCount / 2);
    layout.blocks.reserve(function.size());
    ValueIds::Walk walk(ids_, function);
    for (const llvm::BasicBlock& block : function) {
        if (!appendBlock(block, walk, layout)) {
            withoutHoles_.insert({&function, shape});
            return false;
        }
    }
    text_.append("}\n");
    layout.lineIds.push_back(0);
    change.text = text_.text();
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
    if (block.empty() || !block.back().isTerminator())
        return true;
    entry.successors.reserve(llvm::succ_size(&block));
    for (const llvm::BasicBlock* successor : llvm::successors(&block))
        entry.successors.push_back(names_.indexOf(successor));
    return true;
}

void FunctionPrinter::appendLabel(const llvm::BasicBlock& block) {
    const llvm::StringRef name = names_.of(&block).text();
    if (hasLabelLine(block))
        for (const llvm::StringRef part : {llvm::StringRef("\n"), name, llvm::StringRef(":")})
            text_.append(part);
    if (!block.isEntryBlock()) {
        text_.append(
            kSpacesBeforeComment.drop_front(std::min(name.size() + 1, kSpacesBeforeComment.size() - 1)));
        llvm::StringRef separator = "; preds = %";
        for (const llvm::BasicBlock* predecessor : llvm::predecessors(&block)) {
            text_.append(std::exchange(separator, ", %"));
            text_.append(names_.of(predecessor).text());
        }
        if (llvm::pred_empty(&block))
            text_.append("; No predecessors!");
    }
    text_.append("\n");
}

/// The table is seldom in the processor's cache. In a loop of their own, the look-ups wait for it together.
void FunctionPrinter::lookUpLines(const llvm::Function& function) {
    constexpr std::size_t kCacheLine = 64;
    lookups_.clear();
    localsOfLines_.clear();
    nextLookup_ = 0;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto firstLocal = static_cast<std::uint32_t>(localsOfLines_.size());
        lookups_.push_back({.shape = shapeOf(instruction, localsOfLines_), .firstLocal = firstLocal});
    }
    for (Lookup& lookup : lookups_) {
        lookup.line = lines_.lookup(lookup.shape);
        if (const auto* bytes = reinterpret_cast<const char*>(lookup.line))
            for (const std::size_t offset : {0 * kCacheLine, kCacheLine, 2 * kCacheLine})
                __builtin_prefetch(bytes + offset);
    }
}

const FunctionPrinter::Line* FunctionPrinter::appendInstruction(const llvm::Instruction& instruction) {
    auto [shape, firstLocal, line] = lookups_[nextLookup_++];
    Locals locals = Locals(localsOfLines_).drop_front(firstLocal);
    if (line == nullptr) {
        if (nextLookup_ < lookups_.size())
            locals = locals.take_front(lookups_[nextLookup_].firstLocal - firstLocal);
        const Line*& known = lines_[shape];
        if (known == nullptr)
            known = cutHoles(printInstruction(instruction), locals, *instruction.getFunction());
        line = known;
    }
    if (line == nullptr)
        return nullptr;
    std::uint32_t copied = 0;
    for (const Hole hole : line->holes) {
        const PaddedText name = names_.of(locals[hole.local]);
        if (name.size == 0)
            return nullptr; // a value of another function, or of none
        text_.append(line->text.slice(std::exchange(copied, hole.at), hole.at));
        text_.append(name);
    }
    text_.append(line->text.slice(copied, line->text.size));
    return line;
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
const FunctionPrinter::Line* FunctionPrinter::cutHoles(llvm::StringRef text, Locals locals,
                                                       const llvm::Function& function) {
    llvm::SmallDenseMap<llvm::StringRef, std::uint32_t, 8> localByName;
    for (const auto& local : llvm::enumerate(locals))
        localByName.try_emplace(names_.of(local.value()).text(), local.index());

    llvm::SmallVector<Hole, 8> holes;
    llvm::SmallString<128> rest;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find_first_of("%\"", at)) != llvm::StringRef::npos;) {
        const bool isName = text[at] == '%';
        at += isName ? 1 : 0;
        const llvm::StringRef word = text.substr(at, lengthOfWord(text.drop_front(at)));
        if (const auto local = localByName.find(word); isName && local != localByName.end()) {
            rest += text.slice(start, at);
            holes.push_back({.at = static_cast<std::uint32_t>(rest.size()), .local = local->second});
            start = at + word.size();
        } else if (isName && (word.empty() || llvm::isDigit(word.front()) ||
                              (function.getValueSymbolTable() != nullptr &&
                               function.getValueSymbolTable()->lookup(word) != nullptr))) {
            return nullptr;
        }
        at += word.size();
    }
    if (holes.size() != locals.size())
        return nullptr;
    rest += text.drop_front(start);
    Line* line = new (storage_) Line{.linesAbove = countDebugRecords(text),
                                     .lineCount = static_cast<std::uint32_t>(text.count('\n'))};
    line->holes = llvm::ArrayRef<Hole>(holes).copy(storage_);
    line->text = PaddedText::copyOf(rest, storage_);
    return line;
}

} // namespace irscope::worker
