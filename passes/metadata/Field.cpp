#include "passes/metadata/Field.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Function.h>

namespace irscope::passes {
namespace {

/// A node that holds itself stays a plain value.
std::optional<Field> readField(const llvm::MDNode& node,
                               llvm::SmallPtrSetImpl<const llvm::MDNode*>& ancestors) {
    const auto* name =
        node.getNumOperands() > 0 ? llvm::dyn_cast_or_null<llvm::MDString>(node.getOperand(0)) : nullptr;
    if (name == nullptr || !ancestors.insert(&node).second)
        return std::nullopt;
    Field field{.name = name->getString().str()};
    for (const llvm::MDOperand& operand : llvm::drop_begin(node.operands())) {
        const auto* inner = llvm::dyn_cast_or_null<llvm::MDTuple>(operand);
        if (std::optional<Field> child = inner != nullptr ? readField(*inner, ancestors) : std::nullopt)
            field.children.push_back(std::move(*child));
        else
            field.values.emplace_back(operand.get());
    }
    ancestors.erase(&node);
    return field;
}

/// "Vec" for `argsVec[3]`; empty for a name that is no item's.
llvm::StringRef itemKind(llvm::StringRef name) {
    if (name.ends_with("]"))
        for (const llvm::StringRef kind : {"Vec", "Set", "Map", "Value"})
            if (name.rsplit('[').first.ends_with(kind))
                return kind;
    return {};
}

llvm::MDNode* writeField(const Field& field, llvm::StringRef name, llvm::LLVMContext& context) {
    llvm::SmallVector<llvm::Metadata*> operands{llvm::MDString::get(context, name)};
    llvm::append_range(operands, field.values);
    llvm::StringMap<unsigned> itemsSoFar;
    for (const Field& child : field.children) {
        llvm::StringRef own = child.name;
        std::string numbered;
        if (const llvm::StringRef kind = itemKind(own); !kind.empty()) {
            // An item's name starts with its parent's, whose number may just have changed.
            const llvm::StringRef parent = own.consume_front(field.name) ? name : "";
            numbered = (parent + own.rsplit('[').first + "[" + llvm::Twine(itemsSoFar[kind]++) + "]").str();
        }
        operands.push_back(writeField(child, numbered.empty() ? child.name : numbered, context));
    }
    return llvm::MDNode::get(context, operands);
}

} // namespace

std::optional<Field> Field::read(const llvm::MDNode& node) {
    llvm::SmallPtrSet<const llvm::MDNode*, 16> ancestors;
    return readField(node, ancestors);
}

llvm::MDNode* Field::write(llvm::LLVMContext& context) const {
    return writeField(*this, name, context);
}

const Field* Field::find(std::initializer_list<llvm::StringRef> path) const {
    const Field* field = this;
    for (const llvm::StringRef step : path) {
        const auto found =
            llvm::find_if(field->children, [&](const Field& each) { return each.name == step; });
        if (found == field->children.end())
            return nullptr;
        field = &*found;
    }
    return field;
}

Field& Field::child(llvm::StringRef childName, llvm::ArrayRef<llvm::StringRef> order) {
    const auto found = llvm::find_if(children, [&](const Field& each) { return each.name == childName; });
    if (found != children.end())
        return *found;
    const auto later = order.drop_until([&](llvm::StringRef each) { return each == childName; });
    const auto next =
        llvm::find_if(children, [&](const Field& each) { return llvm::is_contained(later, each.name); });
    return *children.insert(next, {.name = childName.str()});
}

Field& Field::append(llvm::StringRef kind) {
    return children.emplace_back(Field{.name = name + kind.str() + "[0]"});
}

std::optional<long long> Field::integer() const {
    const auto* number = values.empty()
                             ? nullptr
                             : llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(values.front().get());
    if (number == nullptr || number->getBitWidth() > 64)
        return std::nullopt;
    return number->getBitWidth() < 32 ? static_cast<long long>(number->getZExtValue())
                                      : number->getSExtValue();
}

llvm::StringRef Field::string() const {
    const auto* text =
        values.empty() ? nullptr : llvm::dyn_cast_or_null<llvm::MDString>(values.front().get());
    return text != nullptr ? text->getString() : "";
}

const llvm::Function* Field::function() const {
    const auto* constant =
        values.empty() ? nullptr : llvm::mdconst::dyn_extract_or_null<llvm::Constant>(values.front().get());
    return constant != nullptr ? llvm::dyn_cast<llvm::Function>(constant->stripPointerCasts()) : nullptr;
}

void Field::set(llvm::Metadata* value) {
    values.clear();
    values.emplace_back(value);
}

} // namespace irscope::passes
