// D = A x B + C becomes one DPAS instruction, or for a large shape a builtin.
#include "passes/joint-matrix/Lowering.h"

namespace irscope::passes::matrices {
namespace {

using llvm::Value;

/// By DPAS's codes.
enum class Precision : std::uint8_t {
    Unknown = 0,
    U8 = 1,
    S8 = 4,
    Bf8 = 7,
    Hf8 = 8,
    Df = 9,
    Tf32 = 10,
    Bf16 = 11,
    Fp16 = 12
};

/// The bits of Khronos's operand mask. Those for B are one to the left of those for A.
constexpr unsigned kSigned = 0x1;
constexpr unsigned kBothTf32 = 0x20;
constexpr unsigned kBothBfloat16 = 0x40;
constexpr unsigned kBf8 = 0x400;
constexpr unsigned kHf8 = 0x1000;

/// Intel's operations spell the signs in their names.
unsigned maskOf(const Operation& operation) {
    const llvm::StringRef name = operation.name();
    if (name.contains("INTEL"))
        return name.contains("UUMad")   ? 0
               : name.contains("SUMad") ? kSigned
               : name.contains("USMad") ? kSigned << 1
                                        : kSigned | kSigned << 1;
    const llvm::CallInst& call = operation.call();
    const auto* mask =
        call.arg_size() > 3 ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(3)) : nullptr;
    return mask != nullptr ? mask->getLimitedValue(UINT_MAX) : 0;
}

Precision precisionOf(const Matrix& matrix, bool isB, bool floating, unsigned mask) {
    const auto has = [&](unsigned bitForA) { return (mask & bitForA << (isB ? 1 : 0)) != 0; };
    const unsigned bits = matrix.bits();
    if (floating && bits == 64)
        return Precision::Df;
    if ((mask & kBothBfloat16) != 0)
        return Precision::Bf16;
    if (floating && bits == 16)
        return matrix.element->isHalfTy() ? Precision::Fp16 : Precision::Bf16;
    if ((mask & kBothTf32) != 0 || (floating && bits == 32))
        return Precision::Tf32;
    if (bits != 8)
        return Precision::Unknown;
    if (!floating)
        return has(kSigned) ? Precision::S8 : Precision::U8;
    return has(kBf8) ? Precision::Bf8 : has(kHf8) ? Precision::Hf8 : Precision::Unknown;
}

const char* nameOf(Precision precision) {
    switch (precision) {
    case Precision::Fp16: return "_fp16";
    case Precision::Bf16: return "_bf16";
    case Precision::U8: return "_u8";
    case Precision::S8: return "_s8";
    default: return "_i32";
    }
}

const char* nameOf(const Matrix& accumulator) {
    const llvm::Type* element = accumulator.element;
    return element->isHalfTy()            ? "_fp16"
           : element->isFloatingPointTy() ? "_fp32"
           : element->isIntegerTy(16)     ? "_bf16"
                                          : "_i32";
}

Value* callBuiltin(Lowering& lowering, const llvm::Twine& name, const std::array<Value*, 3>& operands,
                   llvm::Type* result) {
    auto& build = lowering.build;
    const auto temporaries = lowering.temporaries(
        {operands[0]->getType(), operands[1]->getType(), operands[2]->getType(), result});
    for (const auto& [operand, temporary] : llvm::zip(operands, temporaries))
        build.CreateStore(operand, temporary);
    const auto arguments = llvm::to_vector(
        llvm::map_range(temporaries, [&](Value* temporary) { return lowering.asBytes(temporary); }));
    if (llvm::Function* builtin =
            callByName(build, name, build.getVoidTy(), arguments)->getCalledFunction()) {
        builtin->setCallingConv(llvm::CallingConv::SPIR_FUNC);
        builtin->setDoesNotThrow();
    }
    return build.CreateLoad(result, temporaries.back());
}

} // namespace

Value* lowerMultiplyAdd(Lowering& lowering, const Operation& operation) {
    const std::array operands{lowering.lowered(operation[Operand::Matrix]),
                              lowering.lowered(operation[Operand::SecondMatrix]),
                              lowering.lowered(operation[Operand::ThirdMatrix])};
    if (!lowering.platform.dpas)
        lowering.error(
            "OpJointMatrixMadINTEL/OpCooperativeMatrixMulAddKHR is not supported on this platform!");

    const Matrix a = lowering.sliceOf(operation[Operand::Matrix]).matrix;
    const Matrix b = lowering.sliceOf(operation[Operand::SecondMatrix]).matrix;
    const Matrix c = lowering.sliceOf(operation[Operand::ThirdMatrix]).matrix;
    const Slice d = lowering.sliceOf(&operation.call());
    const bool floating = c.element->isFloatingPointTy() || c.bits() == 16;
    const Precision ofA = precisionOf(a, /*isB=*/false, floating, maskOf(operation));
    const Precision ofB = precisionOf(b, /*isB=*/true, floating, maskOf(operation));

    const std::string shape =
        (llvm::Twine(a.rows) + "x" + llvm::Twine(b.columns) + "x" + llvm::Twine(b.rows)).str();
    if (llvm::is_contained(std::array{"1x64x16", "1x64x32", "16x16x16", "32x32x16", "32x64x16", "32x64x32"},
                           shape))
        return callBuiltin(lowering,
                           "__builtin_spriv_OpJointMatrixMadINTEL_" + shape + nameOf(ofA) + nameOf(ofB) +
                               nameOf(c) + nameOf(d.matrix),
                           operands, d.type);

    auto& build = lowering.build;
    std::string name = "llvm.genx.GenISA.sub.group.dpas";
    for (llvm::Type* type : {d.type, operands[2]->getType(), operands[0]->getType(), operands[1]->getType()})
        name += typeSuffix(type, lowering.context.module());
    constexpr int kSystolicDepth = 8;
    return callByName(build, name, d.type,
                      {operands[2], operands[0], operands[1], build.getInt32(static_cast<int>(ofA)),
                       build.getInt32(static_cast<int>(ofB)), build.getInt32(kSystolicDepth),
                       build.getInt32(a.rows), build.getFalse()},
                      "dpas");
}

} // namespace irscope::passes::matrices
