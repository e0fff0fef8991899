#include "core/worker/record/LocalNames.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/raw_ostream.h>

#include <bit>

namespace irscope::worker {
namespace {

constexpr auto kNameLetters = [] {
    std::array<bool, 256> table{};
    for (const unsigned char letter :
         std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"))
        table.at(letter) = true;
    return table;
}();

} // namespace

bool isNameLetter(char letter) {
    return kNameLetters[static_cast<unsigned char>(letter)];
}

bool needsNoQuotes(llvm::StringRef name) {
    return !name.empty() && !llvm::isDigit(name.front()) &&
           llvm::all_of(name, [](char each) { return isNameLetter(each); });
}

void LocalNames::read(const llvm::Function& function, std::size_t count) {
    // Its size suits this function, so that it stays in the processor's cache.
    names_.assign(std::bit_ceil(2 * count + 2), {});
    shift_ = 64 - std::countr_zero(names_.size());
    nameStorage_.Reset();
    if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable()) {
        for (const llvm::ValueName& entry : *table)
            __builtin_prefetch(&entry);
        for (const llvm::ValueName& entry : *table) {
            llvm::StringRef name = entry.getKey();
            llvm::SmallString<64> quoted;
            if (!needsNoQuotes(name)) {
                llvm::raw_svector_ostream out(quoted);
                entry.getValue()->printAsOperand(out, /*PrintType=*/false);
                name = quoted.substr(1);
            }
            add(*entry.getValue(), PaddedText::copyOf(name, nameStorage_));
        }
    }

    std::uint32_t next = 0;
    const auto number = [&](const llvm::Value& value) {
        if (!value.hasName())
            add(value, textOfNumber(next++));
    };
    for (const llvm::Argument& argument : function.args())
        number(argument);
    for (std::uint32_t index = 0; const llvm::BasicBlock& block : function) {
        number(block);
        names_[slotOf(&block)].index = index++;
        for (const llvm::Instruction& instruction : block)
            if (!instruction.getType()->isVoidTy())
                number(instruction);
    }
}

void LocalNames::add(const llvm::Value& value, PaddedText name) {
    names_[slotOf(&value)] = {.value = &value, .letters = name.data, .size = name.size};
}

PaddedText LocalNames::textOfNumber(std::uint32_t number) {
    if (number == numbers_.size())
        numbers_.push_back(PaddedText::copyOf(std::to_string(number), numberStorage_));
    return numbers_[number];
}

} // namespace irscope::worker
