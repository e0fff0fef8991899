#include "passes/joint-matrix/Matrix.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace irscope::passes::matrices {
namespace {

using llvm::StringRef;
using llvm::Type;

constexpr const char* kIntel = "spirv.JointMatrixINTEL";
constexpr const char* kKhronos = "spirv.CooperativeMatrixKHR";
constexpr const char* kLegacy = "intel.joint_matrix_";
constexpr unsigned kMaxExtent = 1024;

StringRef nameOf(const Type* type) {
    if (type->isTargetExtTy())
        return type->getTargetExtName();
    const auto* record = llvm::dyn_cast_or_null<llvm::StructType>(compat::pointeeOf(type));
    return record != nullptr && record->hasName() && record->isOpaque() ? record->getName() : "";
}

llvm::Error malformed(const llvm::Twine& text) {
    return llvm::createStringError(llvm::inconvertibleErrorCode(), "Unexpected Matrix " + text);
}

llvm::Expected<Matrix> checked(const Matrix& matrix, StringRef name) {
    const Type* element = matrix.element;
    if (element != nullptr && element->isIntegerTy() &&
        (matrix.bits() < 8 || matrix.bits() > 64 || !llvm::isPowerOf2_32(matrix.bits())))
        return malformed("integer size: '" + llvm::Twine(matrix.bits()) + "'.");
    if (element == nullptr ||
        !(element->isIntegerTy() || element->isHalfTy() || element->isFloatTy() || element->isDoubleTy()))
        return malformed("type name: '" + name + "', unknown element type.");
    if (matrix.rows == 0 || matrix.columns == 0 || matrix.rows > kMaxExtent || matrix.columns > kMaxExtent)
        return malformed("shape: '" + llvm::Twine(matrix.rows) + "x" + llvm::Twine(matrix.columns) + "'.");
    return matrix;
}

/// Khronos: scope, rows, columns, use. Intel: rows, columns, layout, scope, and perhaps use.
llvm::Expected<Matrix> fromNumbers(StringRef name, Type* element, llvm::ArrayRef<unsigned> numbers) {
    const bool khronos = name.starts_with(kKhronos);
    if (numbers.size() != 4 && (khronos || numbers.size() != 5))
        return malformed("parameter count: '" + llvm::Twine(numbers.size()) + "' in '" + name + "'.");
    const bool hasUse = khronos || numbers.size() == 5;
    const unsigned use = hasUse ? numbers.back() : numbers[2] == 2 ? 0 : numbers[2] == 3 ? 1 : 2;
    if (use > 2)
        return malformed("'use' value: '" + llvm::Twine(use) + "'. Unknown use type.");
    const llvm::ArrayRef<unsigned> extent = numbers.drop_front(khronos ? 1 : 0);
    return checked(
        {.role = static_cast<Role>(use), .rows = extent[0], .columns = extent[1], .element = element}, name);
}

/// `spirv.JointMatrixINTEL._float_8_16_3_3_2`, perhaps with a `.1` by which LLVM made the name unique.
llvm::Expected<Matrix> fromStructName(StringRef name, llvm::LLVMContext& context) {
    llvm::SmallVector<StringRef> words;
    name.split("._").second.split('.').first.split(words, '_');
    llvm::SmallVector<unsigned> numbers;
    for (const StringRef word : llvm::drop_begin(words))
        if (word.getAsInteger(10, numbers.emplace_back()))
            return malformed("type name: '" + name + "', a parameter is no number.");
    Type* element = llvm::StringSwitch<Type*>(words.front())
                        .Case("char", Type::getInt8Ty(context))
                        .Case("short", Type::getInt16Ty(context))
                        .Case("int", Type::getInt32Ty(context))
                        .Case("half", Type::getHalfTy(context))
                        .Case("float", Type::getFloatTy(context))
                        .Case("double", Type::getDoubleTy(context))
                        .Default(nullptr);
    return fromNumbers(name, element, numbers);
}

/// `intel.joint_matrix_packedA_8x16_i32_`
llvm::Expected<Matrix> fromLegacyName(StringRef name, llvm::LLVMContext& context) {
    auto [role, rest] = name.drop_front(StringRef(kLegacy).size()).split('_');
    Matrix matrix{.role = role == "packedA" ? Role::A : role == "packedB" ? Role::B : Role::Accumulator};
    if ((matrix.role == Role::Accumulator && role != "acc") || rest.consumeInteger(10, matrix.rows) ||
        !rest.consume_front("x") || rest.consumeInteger(10, matrix.columns) || !rest.consume_front("_"))
        return malformed("type name: '" + name + "', unknown role or shape.");
    const bool isInteger = rest.consume_front("i");
    std::uint16_t bits = 0;
    if ((isInteger || rest.consume_front("f")) && !rest.consumeInteger(10, bits) && bits > 0)
        matrix.element = isInteger    ? Type::getIntNTy(context, bits)
                         : bits == 16 ? Type::getHalfTy(context)
                         : bits == 32 ? Type::getFloatTy(context)
                         : bits == 64 ? Type::getDoubleTy(context)
                                      : nullptr;
    return checked(matrix, name);
}

Type* findMatrixAmong(Type* type, bool throughPointers, llvm::SmallPtrSetImpl<Type*>& seen) {
    if (isMatrix(type))
        return type;
    if (type->getNumContainedTypes() == 0 || type->isTargetExtTy() ||
        (type->isPointerTy() && !throughPointers) || !seen.insert(type).second)
        return nullptr;
    for (Type* inner : type->subtypes())
        if (Type* matrix = findMatrixAmong(inner, throughPointers, seen))
            return matrix;
    return nullptr;
}

Type* unitOf(const Matrix& matrix, const schema::Platform& platform) {
    llvm::LLVMContext& context = matrix.element->getContext();
    if (matrix.bits() == 64)
        return Type::getDoubleTy(context);
    if (matrix.role == Role::Accumulator)
        return matrix.element;
    return Type::getIntNTy(context,
                           matrix.role == Role::A && platform.wideDpas && matrix.bits() <= 16 ? 16 : 32);
}

} // namespace

bool isMatrix(const Type* type) {
    const StringRef name = nameOf(type);
    return name.starts_with(kIntel) || name.starts_with(kKhronos) || name.starts_with(kLegacy);
}

Type* findMatrix(Type* type, bool throughPointers) {
    llvm::SmallPtrSet<Type*, 8> seen;
    return findMatrixAmong(type, throughPointers, seen);
}

llvm::Expected<Matrix> parseMatrix(const Type* type) {
    const StringRef name = nameOf(type);
    if (const auto* extension = llvm::dyn_cast<llvm::TargetExtType>(type))
        return fromNumbers(name,
                           extension->getNumTypeParameters() == 1 ? extension->getTypeParameter(0) : nullptr,
                           extension->int_params());
    return name.starts_with(kLegacy) ? fromLegacyName(name, type->getContext())
                                     : fromStructName(name, type->getContext());
}

Slice::Slice(const Matrix& matrix, const schema::Platform& platform, unsigned subGroupSize)
    : matrix(matrix), unit(unitOf(matrix, platform)),
      count(llvm::divideCeil(matrix.rows * matrix.columns * matrix.bits(), unitBits() * subGroupSize)),
      type(unit) {
    if (matrix.role == Role::Accumulator && matrix.rows == 32 &&
        (matrix.columns == 64 || matrix.columns == 32)) {
        Type* half = llvm::FixedVectorType::get(unit, kHalfLength);
        type = llvm::StructType::get(half, half);
    } else if (count > 1) {
        type = llvm::FixedVectorType::get(unit, count);
    }
}

Slice SliceTypes::sliceOf(const Type* matrix, unsigned subGroupSize) const {
    return {llvm::cantFail(parseMatrix(matrix)), platform_, subGroupSize};
}

Type* SliceTypes::lower(Type* type, unsigned subGroupSize) {
    if (isMatrix(type))
        return sliceOf(type, subGroupSize).type;
    if (findMatrix(type) == nullptr)
        return type;
    if (Type* known = resolved_.lookup({type, subGroupSize}))
        return known;

    // A named struct is there before its members, which may point back at it.
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    llvm::StructType* named = nullptr;
    if (record != nullptr && !record->isLiteral())
        resolved_[{type, subGroupSize}] = named =
            llvm::StructType::create(type->getContext(), (record->getName() + ".resolved").str());
    const auto inner = llvm::to_vector(
        llvm::map_range(type->subtypes(), [&](Type* each) { return lower(each, subGroupSize); }));
    if (named != nullptr) {
        named->setBody(inner, record->isPacked());
        return named;
    }
    if (record != nullptr)
        return llvm::StructType::get(type->getContext(), inner, record->isPacked());
    if (type->isFunctionTy())
        return llvm::FunctionType::get(inner.front(), llvm::ArrayRef(inner).drop_front(),
                                       type->isFunctionVarArg());
    if (type->isPointerTy())
        return compat::pointerTo(inner.front(), type->getPointerAddressSpace());
    return llvm::ArrayType::get(inner.front(), type->getArrayNumElements());
}

llvm::AttributeList SliceTypes::lower(llvm::AttributeList attributes, const llvm::FunctionType& lowered,
                                      unsigned subGroupSize) {
    llvm::LLVMContext& context = lowered.getContext();
    llvm::SmallVector<llvm::AttributeSet> parameters;
    for (unsigned index = 0; index < lowered.getNumParams(); ++index) {
        llvm::AttrBuilder own(context, attributes.getParamAttrs(index));
        for (const llvm::Attribute attribute : attributes.getParamAttrs(index))
            if (attribute.isTypeAttribute())
                own.addTypeAttr(attribute.getKindAsEnum(), lower(attribute.getValueAsType(), subGroupSize));
        parameters.push_back(
            compat::withoutIncompatible(llvm::AttributeSet::get(context, own), lowered.getParamType(index)));
    }
    return llvm::AttributeList::get(
        context, attributes.getFnAttrs(),
        compat::withoutIncompatible(attributes.getRetAttrs(), lowered.getReturnType()), parameters);
}

} // namespace irscope::passes::matrices
