#include "passes/joint-matrix/Operation.h"

namespace irscope::passes::matrices {
namespace {

using enum Operation::Kind;

/// The first that fits a name counts.
constexpr auto kForms = std::to_array<Operation::Form>({
    {"CooperativeMatrixPrefetch", Prefetch, "pRCKLs"},
    {"JointMatrixLoadINTEL", Load, "psL"},
    {"CooperativeMatrixLoadCheckedINTEL", Load, "pyxLhws"},
    {"CooperativeMatrixLoadKHR", Load, "pLs"},
    {"JointMatrixStoreINTEL", Store, "pmsL"},
    {"CooperativeMatrixStoreCheckedINTEL", Store, "pyxmLhws"},
    {"CooperativeMatrixStoreKHR", Store, "pmLs"},
    {"JointMatrixMadINTEL", MultiplyAdd, "mbc"},
    {"JointMatrixSUMadINTEL", MultiplyAdd, "mbc"},
    {"JointMatrixUSMadINTEL", MultiplyAdd, "mbc"},
    {"JointMatrixUUMadINTEL", MultiplyAdd, "mbc"},
    {"CooperativeMatrixMulAddKHR", MultiplyAdd, "mbc"},
    {"CompositeConstruct", Fill, "v"},
    {"ConstantComposite", Fill, "v"},
    {"CooperativeMatrixConstructCheckedINTEL", Fill, "yxhwv"},
    {"JointMatrixWorkItemLengthINTEL", Length, "m"},
    {"CooperativeMatrixLengthKHR", Length, "m"},
    {"VectorInsertDynamic", Insert, "mvi"},
    {"VectorExtractDynamic", Extract, "mi"},
    {"JointMatrixGetElementCoordINTEL", Coordinates, "mi"},
    {"CooperativeMatrixGetElementCoordINTEL", Coordinates, "mi"},
});

bool isNumber(const llvm::Type* type) {
    return type->isIntegerTy() || type->isFloatingPointTy();
}

/// What the operand should have been; null if it is that.
const char* expectationOf(Operand role, const llvm::Value& operand, Operation::Kind kind) {
    llvm::Type* type = operand.getType();
    const bool isPointer = type->isPointerTy() && findMatrix(type) == nullptr;
    switch (role) {
    case Operand::Pointer: return isPointer ? nullptr : "a pointer";
    case Operand::Matrix:
    case Operand::SecondMatrix:
    case Operand::ThirdMatrix: return isMatrix(type) ? nullptr : "a matrix";
    case Operand::Layout:
    case Operand::Rows:
    case Operand::Columns:
    case Operand::CacheLevel:
        return llvm::isa<llvm::ConstantInt>(operand) && type->isIntegerTy() ? nullptr : "a constant integer";
    case Operand::Value: return isNumber(type) || (kind == Fill && isPointer) ? nullptr : "a number";
    default: return type->isIntegerTy() ? nullptr : "an integer";
    }
}

const char* expectationOfResult(llvm::Type* type, Operation::Kind kind) {
    switch (kind) {
    case Prefetch:
    case Store: return type->isVoidTy() ? nullptr : "void";
    case Length: return type->isIntegerTy() ? nullptr : "an integer";
    case Extract: return isNumber(type) ? nullptr : "a number";
    case Coordinates:
        return findMatrix(type) == nullptr && !type->isVoidTy() ? nullptr : "a pair of integers";
    default: return isMatrix(type) ? nullptr : "a matrix";
    }
}

} // namespace

std::optional<Operation> Operation::of(llvm::Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const auto* callee = call != nullptr
                             ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCasts())
                             : nullptr;
    if (callee == nullptr)
        return std::nullopt;
    const llvm::StringRef name = callee->getName();
    const auto* form = llvm::find_if(kForms, [&](const Form& each) { return name.contains(each.substring); });
    // Vectors and structs have operations of the same names.
    if (form == kForms.end() || !name.contains("_spirv_") ||
        (!form->substring.contains("Matrix") && llvm::none_of(call->getFunctionType()->subtypes(), isMatrix)))
        return std::nullopt;
    return Operation(*call, *form);
}

std::string Operation::fault() const {
    const std::string start = ("Malformed " + name() + ": ").str();
    if (call_->arg_size() < form_->operands.size())
        return start + "it needs " + std::to_string(form_->operands.size()) + " operands.";
    for (unsigned index = 0; index < form_->operands.size(); ++index)
        if (const char* expected = expectationOf(static_cast<Operand>(form_->operands[index]),
                                                 *call_->getArgOperand(index), kind()))
            return start + "operand " + std::to_string(index + 1) + " must be " + expected + ".";
    if (const char* expected = expectationOfResult(call_->getType(), kind()))
        return start + "the result must be " + expected + ".";
    if (kind() == Insert && call_->getType() != (*this)[Operand::Matrix]->getType())
        return start + "the result must be of the operand's type.";
    return {};
}

llvm::SmallVector<llvm::Type*> typesOf(const llvm::Instruction& instruction) {
    llvm::SmallVector<llvm::Type*> types{instruction.getType()};
    for (const llvm::Value* operand : instruction.operands())
        types.push_back(operand->getType());
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        types.push_back(variable->getAllocatedType());
    if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
        types.push_back(address->getSourceElementType());
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        for (const llvm::AttributeSet attributes : call->getAttributes())
            for (const llvm::Attribute attribute : attributes)
                if (attribute.isTypeAttribute())
                    types.push_back(attribute.getValueAsType());
    return types;
}

bool involvesMatrix(llvm::Instruction& instruction) {
    return Operation::of(instruction) ||
           llvm::any_of(typesOf(instruction), [](llvm::Type* type) { return findMatrix(type) != nullptr; });
}

} // namespace irscope::passes::matrices
