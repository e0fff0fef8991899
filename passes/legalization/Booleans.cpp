// An `i1` lives in a flag register, which cannot be selected, merged or compared like a value.
#include "passes/legalization/Rules.h"

#include <llvm/IR/PatternMatch.h>

namespace irscope::passes::legalization {
namespace {

using llvm::dyn_cast;
using llvm::Value;
using namespace llvm::PatternMatch;

bool isBoolean(const Value* value) {
    return value->getType()->isIntegerTy(1);
}

bool widenSelect(Rewriter& rewriter, llvm::SelectInst& select) {
    auto& literal = rewriter.literal;
    Value* ifTrue = literal.CreateZExt(select.getTrueValue(), literal.getInt32Ty());
    Value* ifFalse = literal.CreateZExt(select.getFalseValue(), literal.getInt32Ty());
    return rewriter.replace(
        select,
        literal.CreateTrunc(literal.CreateSelect(select.getCondition(), ifTrue, ifFalse), select.getType()),
        "select of i1 became a select of i32");
}

bool widenPhi(Rewriter& rewriter, llvm::PHINode& phi) {
    // Nothing can stand between such a terminator and the phi.
    const auto isTerminator = [](const Value* incoming) {
        return llvm::isa<llvm::InvokeInst, llvm::CallBrInst>(incoming);
    };
    if (llvm::any_of(phi.incoming_values(), isTerminator) || phi.getParent()->isEHPad())
        return false;

    auto& build = rewriter.build;
    llvm::PHINode* wide = build.CreatePHI(build.getInt32Ty(), phi.getNumIncomingValues());
    for (llvm::BasicBlock* from : phi.blocks()) {
        rewriter.moveTo(*from->getTerminator());
        const int earlier = wide->getBasicBlockIndex(from); // two edges from one block must agree
        wide->addIncoming(earlier >= 0
                              ? wide->getIncomingValue(earlier)
                              : build.CreateSExt(phi.getIncomingValueForBlock(from), wide->getType()),
                          from);
    }
    build.SetInsertPoint(phi.getParent(), phi.getParent()->getFirstInsertionPt());
    build.SetCurrentDebugLocation(phi.getDebugLoc());
    return rewriter.replace(phi, build.CreateIsNotNull(wide), "phi of i1 became a phi of i32");
}

bool widenCompare(Rewriter& rewriter, llvm::ICmpInst& compare) {
    auto& literal = rewriter.literal;
    Value* a = literal.CreateIntCast(compare.getOperand(0), literal.getInt8Ty(), compare.isSigned());
    Value* b = literal.CreateIntCast(compare.getOperand(1), literal.getInt8Ty(), compare.isSigned());
    return rewriter.replace(compare, literal.CreateICmp(compare.getPredicate(), a, b),
                            "icmp of i1 became an icmp of i8");
}

/// De Morgan's law, with the outer negation taken by the users.
bool dropNegations(Rewriter& rewriter, llvm::BinaryOperator& logic) {
    Value* a = nullptr;
    Value* b = nullptr;
    const auto isNegationOf = [](Value* operand, Value*& negated) {
        return llvm::isa<llvm::Instruction>(operand) && match(operand, m_OneUse(m_Not(m_Value(negated))));
    };
    Value* notA = logic.getOperand(0);
    Value* notB = logic.getOperand(1);
    const bool isAnd = logic.getOpcode() == llvm::Instruction::And;
    if ((!isAnd && logic.getOpcode() != llvm::Instruction::Or) || !isNegationOf(notA, a) ||
        !isNegationOf(notB, b) || !llvm::all_of(logic.uses(), canInvert))
        return false;

    for (llvm::User* user : llvm::to_vector(logic.users()))
        invert(*user);
    rewriter.replace(logic, isAnd ? rewriter.build.CreateOr(a, b) : rewriter.build.CreateAnd(a, b),
                     "two negations were dropped, and the users of the result inverted");
    Rewriter::eraseIfUnused(notA);
    Rewriter::eraseIfUnused(notB);
    return true;
}

bool extractBit(Rewriter& rewriter, llvm::ExtractElementInst& extract) {
    auto* bits = dyn_cast<llvm::BitCastInst>(extract.getVectorOperand());
    const auto* index = dyn_cast<llvm::ConstantInt>(extract.getIndexOperand());
    if (bits == nullptr || index == nullptr || !llvm::isa<llvm::FixedVectorType>(bits->getSrcTy()) ||
        index->uge(bits->getSrcTy()->getPrimitiveSizeInBits()))
        return false;

    auto& build = rewriter.build;
    const unsigned width = bits->getSrcTy()->getScalarSizeInBits();
    const std::uint64_t bit = index->getZExtValue();
    Value* lane = build.CreateBitCast(
        build.CreateExtractElement(bits->getOperand(0), build.getInt32(bit / width)), build.getIntNTy(width));
    if (bit % width != 0)
        lane = build.CreateLShr(lane, bit % width);
    rewriter.replace(extract, build.CreateTrunc(build.CreateAnd(lane, 1), extract.getType()),
                     "a bit of a vector is now shifted out of its lane");
    Rewriter::eraseIfUnused(bits);
    return true;
}

} // namespace

bool canInvert(const llvm::Use& condition) {
    if (const auto* select = dyn_cast<llvm::SelectInst>(condition.getUser()))
        return select->getTrueValue() != condition && select->getFalseValue() != condition;
    return llvm::isa<llvm::BranchInst>(condition.getUser());
}

void invert(llvm::User& user) {
    if (auto* select = dyn_cast<llvm::SelectInst>(&user)) {
        select->swapValues();
        select->swapProfMetadata();
    } else {
        llvm::cast<llvm::BranchInst>(user).swapSuccessors();
    }
}

bool legalizeBoolean(Rewriter& rewriter, llvm::Instruction& instruction) {
    if (auto* logic = dyn_cast<llvm::BinaryOperator>(&instruction))
        return logic->getType()->isIntOrIntVectorTy(1) && dropNegations(rewriter, *logic);
    if (!isBoolean(&instruction))
        return false;
    if (auto* select = dyn_cast<llvm::SelectInst>(&instruction))
        return widenSelect(rewriter, *select);
    if (auto* phi = dyn_cast<llvm::PHINode>(&instruction))
        return widenPhi(rewriter, *phi);
    if (auto* compare = dyn_cast<llvm::ICmpInst>(&instruction))
        return isBoolean(compare->getOperand(0)) && widenCompare(rewriter, *compare);
    if (auto* extract = dyn_cast<llvm::ExtractElementInst>(&instruction))
        return extractBit(rewriter, *extract);
    return llvm::isa<llvm::TruncInst>(instruction) &&
           rewriter.replace(
               instruction,
               rewriter.build.CreateIsNotNull(rewriter.build.CreateAnd(instruction.getOperand(0), 1)),
               "trunc to i1 became a test of the lowest bit");
}

} // namespace irscope::passes::legalization
