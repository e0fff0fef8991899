#include "core/worker/lowering/Types.h"

#include <numeric>

namespace irscope::worker::lowering {
namespace {

constexpr std::size_t kMostFields = 1 << 14;

std::optional<Scalar> scalarOf(llvm::Type& type, const llvm::DataLayout& layout) {
    using Kind = Scalar::Kind;
    const auto sized = [&](Kind kind) {
        return Scalar{.kind = kind, .bits = static_cast<std::uint8_t>(layout.getTypeSizeInBits(&type))};
    };
    switch (type.getTypeID()) {
    case llvm::Type::IntegerTyID: return sized(Kind::Integer);
    case llvm::Type::PointerTyID: return sized(Kind::Pointer);
    case llvm::Type::HalfTyID: return sized(Kind::Half);
    case llvm::Type::BFloatTyID: return sized(Kind::BFloat);
    case llvm::Type::FloatTyID: return sized(Kind::Float);
    case llvm::Type::DoubleTyID: return sized(Kind::Double);
    default: return compat::isOpaqueHandle(type) ? std::optional(Scalar{.bits = 64}) : std::nullopt;
    }
}

bool appendFields(llvm::Type& type, std::uint64_t offset, const llvm::DataLayout& layout,
                  std::vector<Field>& fields) {
    const auto appendEach = [&](llvm::Type& element, std::uint64_t count, std::uint64_t stride) {
        bool fits = count <= kMostFields;
        for (std::uint64_t index = 0; fits && index < count; ++index)
            fits = appendFields(element, offset + index * stride, layout, fields);
        return fits;
    };
    if (auto* structure = llvm::dyn_cast<llvm::StructType>(&type)) {
        bool fits = structure->isSized();
        for (unsigned index = 0; fits && index < structure->getNumElements(); ++index)
            fits = appendFields(*structure->getElementType(index),
                                offset + layout.getStructLayout(structure)->getElementOffset(index), layout,
                                fields);
        return fits;
    }
    if (type.isArrayTy())
        return appendEach(*type.getArrayElementType(), type.getArrayNumElements(),
                          bytesOf(*type.getArrayElementType(), layout));
    if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type))
        return appendEach(*vector->getElementType(), vector->getNumElements(),
                          layout.getTypeStoreSize(vector->getElementType()));
    if (isWideInteger(type)) {
        const unsigned piece = std::gcd(type.getIntegerBitWidth(), 64U);
        return appendEach(*llvm::Type::getIntNTy(type.getContext(), piece), type.getIntegerBitWidth() / piece,
                          piece / 8);
    }
    const std::optional<Scalar> scalar = scalarOf(type, layout);
    if (!scalar || scalar->bits > 64 || scalar->bits == 0 || fields.size() == kMostFields)
        return false;
    fields.push_back({.offset = offset,
                      .type = *scalar,
                      .addressSpace = type.isPointerTy() ? type.getPointerAddressSpace() : 0});
    return true;
}

} // namespace

std::optional<std::vector<Field>> fieldsOf(llvm::Type& type, const llvm::DataLayout& layout) {
    std::vector<Field> fields;
    const bool isEmpty = type.isVoidTy() || type.isMetadataTy() || type.isTokenTy() || type.isLabelTy();
    return isEmpty || appendFields(type, 0, layout, fields) ? std::optional(std::move(fields)) : std::nullopt;
}

std::uint64_t bytesOf(llvm::Type& type, const llvm::DataLayout& layout) {
    return type.isSized() ? layout.getTypeAllocSize(&type).getKnownMinValue() : 0;
}

bool isWideInteger(const llvm::Type& type) {
    return type.isIntOrIntVectorTy() && type.getScalarSizeInBits() > 64;
}

std::string textOf(const llvm::Type& type) {
    std::string text;
    llvm::raw_string_ostream out(text);
    type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
    return text;
}

} // namespace irscope::worker::lowering
