// Loads, stores and prefetches become calls of builtins, which take the slice in a temporary.
#include "passes/joint-matrix/Limits.h"

namespace irscope::passes::matrices {
namespace {

using llvm::dyn_cast;
using llvm::Value;

constexpr const char* kPrefix = "__builtin_spriv_OpJointMatrix"; // sic

/// The controls of the L1 and L3 caches that each code, from 1, stands for.
using Controls = std::array<long long, 2>;
constexpr auto kLoadCodes =
    std::to_array<Controls>({{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 1}, {0, 4}, {1, 4}, {3, 3}});
constexpr auto kStoreCodes =
    std::to_array<Controls>({{0, 0}, {0, 2}, {1, 0}, {1, 2}, {3, 0}, {3, 2}, {2, 2}});
constexpr int kLoadDecoration = 6442;
constexpr int kStoreDecoration = 6443;

const llvm::MDNode* decorationsOf(const Value* pointer) {
    if (const auto* instruction = dyn_cast<llvm::Instruction>(pointer))
        return instruction->getMetadata("spirv.Decorations");
    if (const auto* global = dyn_cast<llvm::GlobalObject>(pointer))
        return global->getMetadata("spirv.Decorations");
    const auto* parameter = dyn_cast<llvm::Argument>(pointer);
    const llvm::MDNode* all =
        parameter != nullptr ? parameter->getParent()->getMetadata("spirv.ParameterDecorations") : nullptr;
    if (all == nullptr || parameter->getArgNo() >= all->getNumOperands())
        return nullptr;
    return llvm::dyn_cast_or_null<llvm::MDNode>(all->getOperand(parameter->getArgNo()));
}

int cacheCode(Lowering& lowering, const Value* pointer, bool loads) {
    const llvm::MDNode* decorations = decorationsOf(pointer);
    if (decorations == nullptr)
        return 0;
    const llvm::ArrayRef<Controls> codes = loads ? llvm::ArrayRef(kLoadCodes) : llvm::ArrayRef(kStoreCodes);
    const CompileOptions options = lowering.context.metadata().options();
    const int usual = loads ? options.loadCacheDefault : options.storeCacheDefault;
    Controls wanted =
        usual >= 1 && std::cmp_less_equal(usual, codes.size()) ? codes[usual - 1] : Controls{-1, -1};

    bool decorated = false;
    for (const llvm::MDOperand& operand : decorations->operands()) {
        const auto* decoration = llvm::dyn_cast_or_null<llvm::MDNode>(operand);
        if (decoration == nullptr ||
            integerAt(*decoration, 0) != (loads ? kLoadDecoration : kStoreDecoration))
            continue;
        decorated = true;
        if (const long long level = integerAt(*decoration, 1).value_or(-1); level == 0 || level == 1)
            wanted[level] = integerAt(*decoration, 2).value_or(-1);
    }
    if (!decorated)
        return 0;
    if (const auto* found = llvm::find(codes, wanted); found != codes.end())
        return static_cast<int>(found - codes.begin()) + 1;
    lowering.warning("Unsupported cache controls configuration requested. Applying default configuration.");
    return usual;
}

std::string builtinName(const Operation& operation, const Slice& slice, const schema::Platform& platform) {
    const bool loads = operation.kind() == Operation::Kind::Load;
    const unsigned layout = operation.constant(Operand::Layout);
    const unsigned space = operation[Operand::Pointer]->getType()->getPointerAddressSpace();
    const char* const layoutName = layout == kRowMajor            ? "RowMajor_"
                                   : layout == kColumnMajor       ? "ColumnMajor_"
                                   : slice.matrix.role == Role::B ? "PackedB_"
                                                                  : "";
    const char* const spaceName = operation.isChecked() ? ""
                                  : space == 1          ? "_global"
                                  : space == 3          ? "_local"
                                                        : "_generic";
    return (llvm::Twine(kPrefix) + (loads ? "Load" : "Store") + (operation.isChecked() ? "Checked" : "") +
            "INTEL_" + roleName(slice.matrix) + layoutName + shapeName(slice.matrix, platform) + "_" +
            llvm::Twine(slice.count) + spaceName + (loads ? "_v8i8_pi32_i32" : "_pi64_v8i8"))
        .str();
}

/// What a pointer points at, as far as its origin tells.
llvm::Type* pointeeOf(const Value* pointer) {
    if (llvm::Type* typed = compat::pointeeOf(pointer->getType()))
        return typed;
    while (llvm::isa<llvm::BitCastInst, llvm::AddrSpaceCastInst>(pointer) &&
           llvm::cast<llvm::User>(pointer)->getOperand(0) != pointer)
        pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
    if (const auto* variable = dyn_cast<llvm::AllocaInst>(pointer))
        return variable->getAllocatedType();
    const auto* address = dyn_cast<llvm::GetElementPtrInst>(pointer);
    return address != nullptr ? address->getResultElementType() : nullptr;
}

/// After an error, it goes on as if the elements had 32 bits.
unsigned prefetchedBits(Lowering& lowering, const Value* pointer) {
    llvm::Type* element = pointeeOf(pointer);
    while (element != nullptr && element->isStructTy() && element->getStructNumElements() == 1)
        element = element->getStructElementType(0);
    if (element == nullptr || element->isStructTy() || !element->isSized()) {
        lowering.error(element == nullptr ? "Pointer type not found when resolving prefetch"
                                          : "Failed to resolve matrix prefetch pointer type");
        return 32;
    }
    const std::uint64_t bits =
        lowering.context.module().getDataLayout().getTypeSizeInBits(element).getKnownMinValue();
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
        return bits;
    lowering.error("Unexpected matrix element bit size: '" + llvm::Twine(bits) +
                   "' found when resolving prefetch.");
    return 32;
}

} // namespace

Value* lowerMemoryOperation(Lowering& lowering, const Operation& operation) {
    auto& build = lowering.build;
    const bool loads = operation.kind() == Operation::Kind::Load;
    const Slice slice = lowering.sliceOf(loads ? &operation.call() : operation[Operand::Matrix]);
    Value* stored = loads ? nullptr : lowering.lowered(operation[Operand::Matrix]);
    checkShape(lowering, operation, slice.matrix);
    if (operation.isChecked())
        checkBlock(lowering, operation, slice.matrix);

    Value* pointer = operation[Operand::Pointer];
    Value* stride = build.CreateZExtOrTrunc(operation[Operand::Stride], build.getInt64Ty());
    llvm::AllocaInst* temporary = lowering.temporary(slice.type);
    if (!loads)
        build.CreateStore(stored, temporary);
    Value* bytes = lowering.asBytes(temporary);

    llvm::SmallVector<Value*> arguments{loads ? bytes : pointer, loads ? pointer : bytes};
    if (operation.isChecked())
        arguments.append({operation[Operand::Y], operation[Operand::X], operation[Operand::Height],
                          operation[Operand::Width]});
    arguments.append({stride, build.getInt32(cacheCode(lowering, pointer, loads))});
    callByName(build, builtinName(operation, slice, lowering.platform), build.getVoidTy(), arguments);
    return loads ? build.CreateLoad(slice.type, temporary) : nullptr;
}

Value* lowerPrefetch(Lowering& lowering, const Operation& operation) {
    auto& build = lowering.build;
    const Matrix block{.rows = operation.constant(Operand::Rows),
                       .columns = operation.constant(Operand::Columns),
                       .element = build.getIntNTy(prefetchedBits(lowering, operation[Operand::Pointer]))};
    checkBlock(lowering, operation, block);
    constexpr int kIntoBothCaches = 4;
    constexpr int kIntoL3 = 2;
    callByName(build, kPrefix + ("PrefetchINTEL_" + shapeName(block, lowering.platform)), build.getVoidTy(),
               {operation[Operand::Pointer], operation[Operand::Stride],
                build.getInt32(operation.constant(Operand::CacheLevel) <= 1 ? kIntoBothCaches : kIntoL3)});
    return nullptr;
}

} // namespace irscope::passes::matrices
