#include "passes/metadata/FunctionList.h"

#include <llvm/IR/Constants.h>

namespace irscope::passes {
namespace {

constexpr const char* kName = "igc.functions";

const llvm::Function* functionOf(const llvm::MDNode& entry) {
    const auto* constant = entry.getNumOperands() > 0
                               ? llvm::mdconst::dyn_extract_or_null<llvm::Constant>(entry.getOperand(0))
                               : nullptr;
    return constant != nullptr ? llvm::dyn_cast<llvm::Function>(constant->stripPointerCasts()) : nullptr;
}

llvm::SmallVector<llvm::Metadata*> factsOf(const llvm::MDNode& entry) {
    const auto* facts =
        entry.getNumOperands() > 1 ? llvm::dyn_cast_or_null<llvm::MDNode>(entry.getOperand(1)) : nullptr;
    if (facts == nullptr)
        return {};
    return {facts->op_begin(), facts->op_end()};
}

} // namespace

bool mayBeListed(const llvm::Function& function) {
    return function.isUsedByMetadata() || llvm::any_of(function.users(), [](const llvm::User* user) {
               return llvm::isa<llvm::ConstantExpr>(user);
           });
}

llvm::StringRef keyOf(const llvm::Metadata* node) {
    const auto* tuple = llvm::dyn_cast_or_null<llvm::MDNode>(node);
    const auto* key = tuple != nullptr && tuple->getNumOperands() > 0
                          ? llvm::dyn_cast_or_null<llvm::MDString>(tuple->getOperand(0))
                          : nullptr;
    return key != nullptr ? key->getString() : "";
}

std::optional<long long> integerAt(const llvm::MDNode& node, unsigned operand) {
    const auto* number = operand < node.getNumOperands()
                             ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node.getOperand(operand))
                             : nullptr;
    if (number == nullptr || number->getBitWidth() > 64)
        return std::nullopt;
    return number->getSExtValue();
}

std::optional<unsigned> FunctionList::indexOf(const llvm::Function& function) const {
    const llvm::NamedMDNode* list = module_.getNamedMetadata(kName);
    if (list == nullptr || !mayBeListed(function))
        return std::nullopt;
    if (const unsigned index = lastSeenAt_.lookup(&function);
        index < list->getNumOperands() && functionOf(*list->getOperand(index)) == &function)
        return index;
    lastSeenAt_.clear();
    for (unsigned index = 0; index < list->getNumOperands(); ++index)
        lastSeenAt_.try_emplace(functionOf(*list->getOperand(index)), index);
    const auto found = lastSeenAt_.find(&function);
    return found != lastSeenAt_.end() ? std::optional(found->second) : std::nullopt;
}

void FunctionList::add(llvm::Function& function) {
    llvm::LLVMContext& context = module_.getContext();
    llvm::NamedMDNode* list = module_.getOrInsertNamedMetadata(kName);
    lastSeenAt_[&function] = list->getNumOperands();
    list->addOperand(
        llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&function), llvm::MDNode::get(context, {})}));
}

void FunctionList::dropDeletedFunctions() {
    llvm::NamedMDNode* list = module_.getOrInsertNamedMetadata(kName);
    const llvm::SmallVector<llvm::MDNode*> entries(list->operands());
    list->clearOperands();
    for (llvm::MDNode* entry : entries)
        if (functionOf(*entry) != nullptr)
            list->addOperand(entry);
}

const llvm::MDNode* FunctionList::fact(const llvm::Function& function, llvm::StringRef key) const {
    if (const std::optional<unsigned> index = indexOf(function))
        for (const llvm::Metadata* each : factsOf(*module_.getNamedMetadata(kName)->getOperand(*index)))
            if (keyOf(each) == key)
                return llvm::cast<llvm::MDNode>(each);
    return nullptr;
}

std::optional<long long> FunctionList::integer(const llvm::Function& function, llvm::StringRef key) const {
    const llvm::MDNode* node = fact(function, key);
    return node != nullptr ? integerAt(*node, 1) : std::nullopt;
}

void FunctionList::set(const llvm::Function& function, llvm::StringRef key,
                       llvm::ArrayRef<llvm::Metadata*> operands) {
    const std::optional<unsigned> index = indexOf(function);
    if (!index)
        return;
    llvm::LLVMContext& context = module_.getContext();
    llvm::SmallVector<llvm::Metadata*> keyed{llvm::MDString::get(context, key)};
    llvm::append_range(keyed, operands);

    llvm::NamedMDNode* list = module_.getNamedMetadata(kName);
    const llvm::MDNode& entry = *list->getOperand(*index);
    llvm::SmallVector<llvm::Metadata*> facts = factsOf(entry);
    auto* old = llvm::find_if(facts, [&](const llvm::Metadata* each) { return keyOf(each) == key; });
    (old != facts.end() ? *old : facts.emplace_back()) = llvm::MDNode::get(context, keyed);
    list->setOperand(*index,
                     llvm::MDNode::get(context, {entry.getOperand(0), llvm::MDNode::get(context, facts)}));
}

} // namespace irscope::passes
