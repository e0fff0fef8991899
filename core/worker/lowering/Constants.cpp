#include "core/worker/lowering/Constants.h"

#include "core/worker/interpreter/Addresses.h"

#include <cstring>

namespace irscope::worker::lowering {
namespace {

/// Numbers are given to those without a name.
std::string symbolOf(const llvm::GlobalValue& global) {
    std::string name = global.getName().str();
    if (llvm::raw_string_ostream out(name); !global.hasName())
        global.printAsOperand(out, /*PrintType=*/false);
    return name;
}

std::uint64_t elementCountOf(const llvm::Type& type) {
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type))
        return vector->getNumElements();
    return type.isArrayTy() ? type.getArrayNumElements() : type.getStructNumElements();
}

} // namespace

std::optional<Bits> Constants::addressOf(const llvm::GlobalValue& global) {
    if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(&global))
        return evaluate(*alias->getAliasee(), global.getParent()->getDataLayout());
    if (global.getAddressSpace() != kLocalAddressSpace)
        return wideAddress(kFirstSymbol +
                           symbols_.try_emplace(symbolOf(global), symbols_.size()).first->second);
    if (bytesOf(*global.getValueType(), global.getParent()->getDataLayout()) == 0)
        return narrowAddress(kDynamicLocalMemory);
    const std::uint32_t number =
        kFirstLocalVariable +
        localVariables_.try_emplace(symbolOf(global), localVariables_.size()).first->second;
    return number < kEndOfLocalVariables ? std::optional(narrowAddress(number)) : std::nullopt;
}

/// Of a single scalar.
std::optional<Bits> Constants::evaluate(const llvm::Constant& constant, const llvm::DataLayout& layout) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
        return addressOf(*global);
    if (constant.isNullValue())
        return 0;
    if (constant.getType()->isVectorTy() || isWideInteger(*constant.getType()))
        return std::nullopt;
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
        return integer->getZExtValue();
    if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant))
        return number->getValueAPF().bitcastToAPInt().getLimitedValue();
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
    const std::optional<Bits> first =
        expression != nullptr ? evaluate(*expression->getOperand(0), layout) : std::nullopt;
    if (!first)
        return std::nullopt;

    const auto widthOf = [&](const llvm::Constant& each) {
        return static_cast<unsigned>(layout.getTypeSizeInBits(each.getType()));
    };
    const Bits mask = lowBits(widthOf(constant));
    const unsigned firstWidth = widthOf(*expression->getOperand(0));
    if (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(expression)) {
        llvm::APInt offset(layout.getIndexTypeSizeInBits(element->getType()), 0);
        return element->accumulateConstantOffset(layout, offset)
                   ? std::optional((*first + offset.getSExtValue()) & mask)
                   : std::nullopt;
    }
    const std::optional<Bits> second =
        expression->getNumOperands() > 1 ? evaluate(*expression->getOperand(1), layout) : 0;
    if (!second)
        return std::nullopt;
    switch (expression->getOpcode()) {
    case llvm::Instruction::AddrSpaceCast: return castAddress(*first, firstWidth, widthOf(constant));
    case llvm::Instruction::BitCast:
    case llvm::Instruction::PtrToInt:
    case llvm::Instruction::IntToPtr:
    case llvm::Instruction::Trunc:
    case llvm::Instruction::ZExt: return *first & mask;
    case llvm::Instruction::SExt: return signExtended(*first, firstWidth) & mask;
    case llvm::Instruction::Add: return (*first + *second) & mask;
    case llvm::Instruction::Sub: return (*first - *second) & mask;
    case llvm::Instruction::And: return *first & *second;
    case llvm::Instruction::Or: return *first | *second;
    case llvm::Instruction::Xor: return *first ^ *second;
    default: return std::nullopt;
    }
}

bool Constants::append(const llvm::Constant& constant, const llvm::DataLayout& layout,
                       std::vector<Value>& values) {
    llvm::Type& type = *constant.getType();
    const std::optional<std::vector<Field>> fields = fieldsOf(type, layout);
    if (!fields)
        return false;
    if (llvm::isa<llvm::UndefValue>(constant) || constant.isNullValue()) {
        const bool isPoison = llvm::isa<llvm::PoisonValue>(constant);
        for (const Field& field : *fields)
            values.push_back(
                {.undef = isPoison || constant.isNullValue() ? 0 : field.type.mask(), .isPoison = isPoison});
        return true;
    }
    if (type.isAggregateType() || type.isVectorTy()) {
        for (unsigned index = 0; index < elementCountOf(type); ++index)
            if (const llvm::Constant* element = constant.getAggregateElement(index);
                element == nullptr || !append(*element, layout, values))
                return false;
        return true;
    }
    if (const auto* wide = llvm::dyn_cast<llvm::ConstantInt>(&constant);
        wide != nullptr && fields->size() > 1) {
        const unsigned piece = fields->front().type.bits;
        for (unsigned at = 0; at < wide->getBitWidth(); at += piece)
            values.push_back({.bits = wide->getValue().extractBitsAsZExtValue(piece, at)});
        return true;
    }
    const std::optional<Bits> bits = evaluate(constant, layout);
    values.push_back({.bits = bits.value_or(0)});
    return bits && fields->size() == 1 && *bits <= fields->front().type.mask();
}

std::optional<std::vector<Value>> Constants::valuesOf(const llvm::Constant& constant,
                                                      const llvm::DataLayout& layout) {
    std::vector<Value> values;
    return append(constant, layout, values) ? std::optional(std::move(values)) : std::nullopt;
}

const Register* Constants::registersOf(const std::vector<Value>& values) {
    const auto [entry, isNew] = registers_.try_emplace(values, values.size());
    for (std::size_t index = 0; isNew && index < values.size(); ++index)
        for (int lane = 0; lane < kMostLanes; ++lane)
            entry->second[index].set(lane, values[index]);
    return entry->second.data();
}

/// The bytes are 0 to begin with.
bool Constants::write(const llvm::Constant& constant, const llvm::DataLayout& layout, std::uint8_t* bytes) {
    llvm::Type& type = *constant.getType();
    if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
        return true;
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
        llvm::copy(data->getRawDataValues(), bytes);
        return true;
    }
    if (type.isArrayTy()) {
        const std::uint64_t stride = bytesOf(*type.getArrayElementType(), layout);
        return llvm::all_of(llvm::seq<unsigned>(0, type.getArrayNumElements()), [&](unsigned index) {
            return write(*constant.getAggregateElement(index), layout, bytes + index * stride);
        });
    }
    if (auto* structure = llvm::dyn_cast<llvm::StructType>(&type))
        return llvm::all_of(llvm::seq<unsigned>(0, structure->getNumElements()), [&](unsigned index) {
            const std::uint64_t offset = layout.getStructLayout(structure)->getElementOffset(index);
            return write(*constant.getAggregateElement(index), layout, bytes + offset);
        });
    const std::optional<std::vector<Field>> fields = fieldsOf(type, layout);
    const std::optional<std::vector<Value>> values = valuesOf(constant, layout);
    if (!fields || !values || (fields->size() > 1 && fields->front().type.bits % 8 != 0))
        return false;
    for (std::size_t index = 0; index < fields->size(); ++index)
        std::memcpy(bytes + (*fields)[index].offset, &(*values)[index].bits, (*fields)[index].type.bytes());
    return true;
}

Variable Constants::variableOf(const llvm::GlobalVariable& global) {
    const llvm::DataLayout& layout = global.getParent()->getDataLayout();
    const bool isLocal = global.getAddressSpace() == kLocalAddressSpace;
    Variable variable{.name = symbolOf(global),
                      .size = bytesOf(*global.getValueType(), layout),
                      .isConstant = global.isConstant(),
                      .isVisible = !global.hasLocalLinkage()};
    variable.isUnknown =
        variable.size > (isLocal ? kMostBytesOfNarrowObject : protocol::kMostBytesOfBuffer) ||
        (!isLocal && !global.hasInitializer());
    if (!variable.isUnknown && !isLocal && !llvm::isa<llvm::UndefValue>(global.getInitializer())) {
        variable.initializer.resize(variable.size);
        variable.isUnknown = !write(*global.getInitializer(), layout, variable.initializer.data());
    }
    return variable;
}

} // namespace irscope::worker::lowering
