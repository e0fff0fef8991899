// Integers of a width that the data layout does not list: compares of them, and casts through them.
#include "passes/legalization/Rules.h"

#include <llvm/IR/PatternMatch.h>

namespace irscope::passes::legalization {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;
using namespace llvm::PatternMatch;

template <typename Kind>
Kind* onlyUser(Instruction& instruction) {
    return instruction.hasOneUse() ? dyn_cast<Kind>(instruction.user_back()) : nullptr;
}

Value* laneOf(llvm::IRBuilderBase& build, Value* vector, std::uint64_t lane) {
    return build.CreateExtractElement(vector, build.getInt32(lane));
}

bool foldFloatPair(Rewriter& rewriter, llvm::BitCastInst& cast) {
    const auto* pair = dyn_cast<llvm::Constant>(cast.getOperand(0));
    if (pair == nullptr || !cast.getDestTy()->isDoubleTy() || !pair->getType()->getScalarType()->isFloatTy())
        return false;
    const auto* low = llvm::dyn_cast_or_null<llvm::ConstantFP>(pair->getAggregateElement(0U));
    const auto* high = llvm::dyn_cast_or_null<llvm::ConstantFP>(pair->getAggregateElement(1U));
    if (low == nullptr || high == nullptr)
        return false;
    const llvm::APInt bits = high->getValue().bitcastToAPInt().concat(low->getValue().bitcastToAPInt());
    return rewriter.replace(cast,
                            llvm::ConstantFP::get(cast.getContext(), {llvm::APFloat::IEEEdouble(), bits}),
                            "a constant pair of floats became a double");
}

/// `bitcast (trunc x) to <3 x T>` is the first three lanes of x.
bool takeThreeLanes(Rewriter& rewriter, llvm::BitCastInst& cast) {
    auto* narrow = dyn_cast<llvm::TruncInst>(cast.getOperand(0));
    auto* three = dyn_cast<llvm::FixedVectorType>(cast.getDestTy());
    if (narrow == nullptr || three == nullptr || three->getNumElements() != 3 ||
        !(narrow->getDestTy()->isIntegerTy(48) || narrow->getDestTy()->isIntegerTy(24)) ||
        !(narrow->getSrcTy()->isIntegerTy(64) || narrow->getSrcTy()->isIntegerTy(32)))
        return false;

    const unsigned lanes = narrow->getSrcTy()->getIntegerBitWidth() / three->getScalarSizeInBits();
    rewriter.build.SetCurrentDebugLocation(narrow->getDebugLoc());
    Value* all = rewriter.build.CreateBitCast(narrow->getOperand(0),
                                              llvm::FixedVectorType::get(three->getElementType(), lanes));
    Value* result = llvm::UndefValue::get(three);
    for (unsigned lane = 0; lane < 3; ++lane)
        result = rewriter.literal.CreateInsertElement(result, laneOf(rewriter.literal, all, lane),
                                                      rewriter.literal.getInt32(lane));
    rewriter.replace(cast, result,
                     "three lanes are now taken without going through " + toText(*narrow->getType()));
    Rewriter::eraseIfUnused(narrow);
    return true;
}

/// `trunc (lshr (bitcast <3 x i16> v), 16 i) to i32` is lanes i and i + 1.
bool joinTwoLanes(Rewriter& rewriter, llvm::TruncInst& narrow) {
    if (!narrow.getSrcTy()->isIntegerTy(48) || !narrow.getDestTy()->isIntegerTy(32))
        return false;
    Value* vector = nullptr;
    std::uint64_t shift = 0;
    Value* source = narrow.getOperand(0);
    if (!match(source, m_BitCast(m_Value(vector))) &&
        !match(source, m_LShr(m_BitCast(m_Value(vector)), m_ConstantInt(shift))))
        return false;
    if (!vector->getType()->isIntOrIntVectorTy(16) || shift % 16 != 0 || shift > 32)
        return false;

    auto& build = rewriter.build;
    Value* result = build.CreateZExt(laneOf(build, vector, shift / 16), narrow.getType());
    if (shift < 32)
        result = build.CreateOr(
            build.CreateShl(build.CreateZExt(laneOf(build, vector, shift / 16 + 1), narrow.getType()), 16),
            result);
    return rewriter.replace(narrow, result, "an i32 is now joined from lanes without going through i48");
}

/// Rewrites the users of `bitcast vector to iN` that only cut pieces out of it.
class Pieces {
public:
    Pieces(Rewriter& rewriter, llvm::BitCastInst& whole) : rewriter_(rewriter), whole_(whole) {}

    bool rewrite(Instruction& user) {
        shifter_ = nullptr;
        shift_ = 0;
        auto* narrow = dyn_cast<llvm::TruncInst>(&user);
        if (match(&user, m_LShr(m_Specific(&whole_), m_ConstantInt(shift_)))) {
            shifter_ = &user;
            narrow = onlyUser<llvm::TruncInst>(user);
        }
        if (narrow == nullptr || shift_ >= whole_.getType()->getIntegerBitWidth())
            return false;
        return takeLane(*narrow) || (shifter_ == nullptr && takeLeadingLanes(*narrow)) ||
               takeWiderLane(*narrow);
    }

private:
    Value* vector() const { return whole_.getOperand(0); }
    unsigned laneBits() const { return vector()->getType()->getScalarSizeInBits(); }

    bool takeLane(llvm::TruncInst& narrow) {
        if (shift_ % laneBits() != 0 || !narrow.getType()->isIntegerTy(laneBits()) || !narrow.hasOneUse())
            return false;
        Instruction* cast = onlyUser<llvm::BitCastInst>(narrow);
        if (cast != nullptr && cast->getType() != vector()->getType()->getScalarType())
            return false;
        Instruction& last = cast != nullptr ? *cast : narrow;
        rewriter_.moveTo(last);
        return finish(last, laneOf(rewriter_.build, vector(), shift_ / laneBits()),
                      {cast != nullptr ? &narrow : nullptr, shifter_});
    }

    bool takeLeadingLanes(llvm::TruncInst& narrow) {
        Instruction* cast = onlyUser<llvm::BitCastInst>(narrow);
        if (cast == nullptr || !cast->getType()->isVectorTy() ||
            cast->getType()->getScalarSizeInBits() != laneBits() ||
            !llvm::all_of(cast->users(),
                          [](const Value* user) { return llvm::isa<llvm::ExtractElementInst>(user); }))
            return false;
        for (llvm::User* user : cast->users()) {
            auto& extract = *llvm::cast<Instruction>(user);
            rewriter_.moveTo(extract);
            finish(extract, rewriter_.build.CreateExtractElement(vector(), extract.getOperand(1)), {});
        }
        return true;
    }

    bool takeWiderLane(llvm::TruncInst& narrow) {
        const unsigned width = narrow.getType()->getIntegerBitWidth();
        const unsigned total = whole_.getType()->getIntegerBitWidth();
        if (total % width != 0 || shift_ % width != 0)
            return false;
        rewriter_.moveTo(narrow);
        Value* lanes = rewriter_.build.CreateBitCast(
            vector(), llvm::FixedVectorType::get(narrow.getType(), total / width));
        return finish(narrow, rewriter_.alsoSweep(laneOf(rewriter_.build, lanes, shift_ / width)),
                      {shifter_});
    }

    bool finish(Instruction& last, Value* lane, std::initializer_list<Instruction*> alsoMatched) {
        rewriter_.eraseLater(last);
        for (Instruction* matched : alsoMatched)
            if (matched != nullptr)
                rewriter_.eraseLater(*matched);
        return rewriter_.supersede(last, rewriter_.build.CreateBitCast(lane, last.getType()),
                                   "a piece of a vector is now extracted without going through " +
                                       toText(*whole_.getType()));
    }

    Rewriter& rewriter_;
    llvm::BitCastInst& whole_;
    Instruction* shifter_ = nullptr;
    std::uint64_t shift_ = 0;
};

bool takePieces(Rewriter& rewriter, llvm::BitCastInst& cast) {
    if (!llvm::isa<llvm::FixedVectorType>(cast.getSrcTy()) || !cast.getDestTy()->isIntegerTy() ||
        rewriter.isLegal(cast.getDestTy()))
        return false;
    if (cast.use_empty())
        return rewriter.replace(cast, nullptr, "dropped an unused bitcast to " + toText(*cast.getType()));
    Pieces pieces(rewriter, cast);
    bool changed = false;
    for (llvm::User* user : llvm::to_vector(cast.users()))
        changed |= pieces.rewrite(*llvm::cast<Instruction>(user));
    return changed;
}

} // namespace

bool legalizeIntegerCompare(Rewriter& rewriter, Instruction& instruction) {
    auto* compare = dyn_cast<llvm::ICmpInst>(&instruction);
    if (compare == nullptr || compare->getType()->isVectorTy())
        return false;
    const auto* narrow = dyn_cast<llvm::TruncInst>(compare->getOperand(0));
    auto* constant = dyn_cast<llvm::ConstantInt>(compare->getOperand(1));
    if (narrow == nullptr || constant == nullptr || rewriter.isLegal(narrow->getType()))
        return false;

    auto& build = rewriter.build;
    Value* wide = narrow->getOperand(0);
    const unsigned width = wide->getType()->getIntegerBitWidth();
    const unsigned spare = width - constant->getBitWidth();
    Value* extended = compare->isSigned()
                          ? build.CreateAShr(build.CreateShl(wide, spare), spare)
                          : build.CreateAnd(wide, llvm::APInt::getLowBitsSet(width, width - spare));
    return rewriter.replace(
        *compare,
        build.CreateICmp(compare->getPredicate(), extended,
                         build.CreateIntCast(constant, wide->getType(), compare->isSigned())),
        "icmp of " + toText(*narrow->getType()) + " became an icmp of " + toText(*wide->getType()));
}

bool legalizeIntegerCast(Rewriter& rewriter, Instruction& instruction) {
    if (auto* cast = dyn_cast<llvm::BitCastInst>(&instruction))
        return foldFloatPair(rewriter, *cast) || takeThreeLanes(rewriter, *cast) ||
               takePieces(rewriter, *cast);
    auto* narrow = dyn_cast<llvm::TruncInst>(&instruction);
    return narrow != nullptr && joinTwoLanes(rewriter, *narrow);
}

} // namespace irscope::passes::legalization
