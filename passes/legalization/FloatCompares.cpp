// The hardware has the ordered compares and `une`. The others are made of those, or lose their care for NaN.
#include "passes/legalization/Rules.h"

#include <llvm/IR/PatternMatch.h>

namespace irscope::passes::legalization {
namespace {

using llvm::CmpInst;
using llvm::Value;
using namespace llvm::PatternMatch;

bool isNative(CmpInst::Predicate predicate) {
    switch (predicate) {
    case CmpInst::FCMP_ORD:
    case CmpInst::FCMP_ONE: return false;
    case CmpInst::FCMP_UNE: return true;
    default: return !CmpInst::isUnordered(predicate);
    }
}

Value* ignoreNan(Rewriter& rewriter, const llvm::FCmpInst& compare) {
    const CmpInst::Predicate predicate = compare.getPredicate();
    if (predicate == CmpInst::FCMP_ORD || predicate == CmpInst::FCMP_UNO)
        return llvm::ConstantInt::getBool(compare.getType(), predicate == CmpInst::FCMP_ORD);
    rewriter.literal.setFastMathFlags(compare.getFastMathFlags());
    return rewriter.literal.CreateFCmp(
        predicate == CmpInst::FCMP_ONE ? CmpInst::FCMP_UNE : CmpInst::getOrderedPredicate(predicate),
        compare.getOperand(0), compare.getOperand(1));
}

Value* neitherIsNan(llvm::IRBuilderBase& build, Value* a, Value* b) {
    Value* bIsNumber = build.CreateFCmpOEQ(b, b);
    Value* aIsNumber = build.CreateFCmpOEQ(a, a);
    return build.CreateAnd(aIsNumber, bIsNumber);
}

Value* eitherIsNan(llvm::IRBuilderBase& build, Value* a, Value* b) {
    if (llvm::isa<llvm::Constant>(a))
        std::swap(a, b);
    Value* aIsNan = build.CreateFCmpUNE(a, a);
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(b); constant != nullptr && !constant->isNaN())
        return aIsNan;
    return build.CreateOr(aIsNan, build.CreateFCmpUNE(b, b));
}

/// `ugt` is "not `ole`". Branches and selects take the negation upon themselves.
Value* negateOpposite(llvm::IRBuilderBase& build, llvm::FCmpInst& compare) {
    Value* opposite =
        build.CreateFCmp(compare.getInversePredicate(), compare.getOperand(0), compare.getOperand(1));
    while (!compare.use_empty() && canInvert(*compare.use_begin())) {
        llvm::Use& use = *compare.use_begin();
        use.set(opposite);
        invert(*use.getUser());
    }
    return compare.use_empty() ? nullptr : build.CreateNot(opposite);
}

Value* respectNan(llvm::IRBuilderBase& build, llvm::FCmpInst& compare) {
    Value* a = compare.getOperand(0);
    Value* b = compare.getOperand(1);
    switch (compare.getPredicate()) {
    case CmpInst::FCMP_ORD: return neitherIsNan(build, a, b);
    case CmpInst::FCMP_UNO: return eitherIsNan(build, a, b);
    case CmpInst::FCMP_ONE: {
        Value* ordered = neitherIsNan(build, a, b);
        return build.CreateAnd(ordered, build.CreateFCmpUNE(a, b));
    }
    case CmpInst::FCMP_UEQ: {
        Value* unordered = eitherIsNan(build, a, b);
        return build.CreateOr(unordered, build.CreateFCmpOEQ(a, b));
    }
    default: return negateOpposite(build, compare);
    }
}

} // namespace

bool legalizeFloatCompare(Rewriter& rewriter, llvm::Instruction& instruction) {
    auto* compare = llvm::dyn_cast<llvm::FCmpInst>(&instruction);
    if (compare == nullptr || isNative(compare->getPredicate()))
        return false;
    const bool asksForNan =
        compare->getPredicate() == CmpInst::FCMP_UNO && match(compare->getOperand(1), m_AnyZeroFP());
    const bool exact = (rewriter.context.settings().preserveNan && !compare->isFast()) ||
                       (asksForNan && rewriter.context.metadata().options().finiteMathOnly);
    return rewriter.replace(*compare,
                            exact ? respectNan(rewriter.build, *compare) : ignoreNan(rewriter, *compare),
                            "fcmp " + CmpInst::getPredicateName(compare->getPredicate()) +
                                (exact ? " became native compares that agree with it on NaN"
                                       : " was simplified, assuming no NaN"));
}

} // namespace irscope::passes::legalization
