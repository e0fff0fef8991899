// The back end builds and takes apart vectors one lane at a time.
#include "passes/legalization/Rules.h"

#include <llvm/IR/PatternMatch.h>

namespace irscope::passes::legalization {
namespace {

using llvm::dyn_cast;
using llvm::FixedVectorType;
using llvm::Value;

void promoteExtract(Rewriter& rewriter, llvm::ExtractElementInst& extract, Value* wideVector) {
    rewriter.moveTo(extract);
    Value* wide = rewriter.literal.CreateExtractElement(wideVector, extract.getIndexOperand());
    // A sign extension keeps its operand, but loses its users.
    const auto needsBit = [&](const llvm::Use& use) {
        return !llvm::isa<llvm::SExtInst>(use.getUser()) || use.getUser()->getType() != wide->getType();
    };
    if (llvm::any_of(extract.uses(), needsBit) || (extract.use_empty() && extract.isUsedByMetadata())) {
        Value* bit = rewriter.literal.CreateIsNotNull(rewriter.literal.CreateAnd(wide, 1));
        extract.replaceUsesWithIf(bit, needsBit);
        if (extract.isUsedByMetadata())
            llvm::ValueAsMetadata::handleRAUW(&extract, bit);
    }
    for (llvm::User* extension : extract.users())
        extension->replaceAllUsesWith(wide);
}

/// Repeats what is done with a vector of `i1` on one of `i32`.
void promote(Rewriter& rewriter, llvm::InsertElementInst& insert, Value* wideBase) {
    std::vector<std::pair<llvm::InsertElementInst*, Value*>> pending{{&insert, wideBase}};
    while (!pending.empty()) {
        const auto [narrow, base] = pending.back();
        pending.pop_back();
        rewriter.moveTo(*narrow);
        auto& literal = rewriter.literal;
        Value* wide = literal.CreateInsertElement(
            base, rewriter.build.CreateSExt(narrow->getOperand(1), literal.getInt32Ty()),
            narrow->getOperand(2));
        for (llvm::User* user : llvm::to_vector(narrow->users())) {
            if (auto* next = dyn_cast<llvm::InsertElementInst>(user); next != nullptr && next != &insert)
                pending.emplace_back(next, wide);
            else if (auto* extract = dyn_cast<llvm::ExtractElementInst>(user))
                promoteExtract(rewriter, *extract, wide);
        }
    }
}

bool legalizeInsert(Rewriter& rewriter, llvm::InsertElementInst& insert) {
    if (Value* base = spellOut(rewriter, insert.getOperand(0)))
        return rewriter.supersede(
            insert, rewriter.literal.CreateInsertElement(base, insert.getOperand(1), insert.getOperand(2)),
            "the constant vector under an insertelement was spelled out");
    if (!insert.getType()->isIntOrIntVectorTy(1))
        return false;
    promote(rewriter, insert, llvm::UndefValue::get(withElement(&insert, rewriter.build.getInt32Ty())));
    return rewriter.supersede(insert, nullptr, "a vector of i1 is now also built as one of i32");
}

Value* laneFor(Rewriter& rewriter, Value* source, unsigned lane) {
    if (const auto* constant = dyn_cast<llvm::Constant>(source))
        if (Value* element = constant->getAggregateElement(lane))
            return element;
    llvm::SmallPtrSet<const Value*, 16> seen; // unreachable code may go round
    for (auto* insert = dyn_cast<llvm::InsertElementInst>(source);
         insert != nullptr && seen.insert(insert).second;
         insert = dyn_cast<llvm::InsertElementInst>(insert->getOperand(0))) {
        const auto* index = dyn_cast<llvm::ConstantInt>(insert->getOperand(2));
        if (index == nullptr)
            break;
        if (index->equalsInt(lane))
            return insert->getOperand(1);
    }
    return rewriter.literal.CreateExtractElement(source, rewriter.literal.getInt32(lane));
}

bool legalizeShuffle(Rewriter& rewriter, llvm::ShuffleVectorInst& shuffle) {
    const llvm::ArrayRef<int> mask = shuffle.getShuffleMask();
    const int width =
        static_cast<int>(llvm::cast<FixedVectorType>(shuffle.getOperand(0)->getType())->getNumElements());
    const int lanes = static_cast<int>(mask.size());

    std::array<int, 2> inPlace{};
    for (int lane = 0; lane < lanes && lanes == width; ++lane)
        if (mask[lane] >= 0 && mask[lane] % width == lane)
            ++inPlace[mask[lane] / width];
    const int start = inPlace[0] > inPlace[1] ? 0 : inPlace[1] > inPlace[0] ? 1 : -1;

    Value* result = start >= 0 ? shuffle.getOperand(start) : llvm::UndefValue::get(shuffle.getType());
    for (int lane = 0; lane < lanes; ++lane)
        if (mask[lane] >= 0 && (start < 0 || mask[lane] != start * width + lane))
            result = rewriter.literal.CreateInsertElement(
                result, laneFor(rewriter, shuffle.getOperand(mask[lane] / width), mask[lane] % width),
                rewriter.literal.getInt32(lane));
    if (auto* last = dyn_cast<llvm::Instruction>(result))
        last->setDebugLoc(shuffle.getDebugLoc());
    return rewriter.replace(shuffle, result, "shufflevector became a chain of inserts");
}

bool splitVectorSelect(Rewriter& rewriter, llvm::SelectInst& select, FixedVectorType& type) {
    const llvm::Type* element = type.getElementType();
    if (select.hasMetadata("vectorized") && (element->isIntegerTy(32) || element->isFloatTy()))
        return false;
    auto& build = rewriter.build;
    Value* result = rewriter.byLanes(&type, [&](Value* index) {
        Value* condition = select.getCondition();
        if (condition->getType()->isVectorTy())
            condition = build.CreateExtractElement(condition, index);
        Value* ifTrue = build.CreateExtractElement(select.getTrueValue(), index);
        Value* ifFalse = build.CreateExtractElement(select.getFalseValue(), index);
        return build.CreateSelect(condition, ifTrue, ifFalse);
    });
    return rewriter.replace(select, result, "select of a vector became one select for each lane");
}

bool splitDoubleSelect(Rewriter& rewriter, llvm::SelectInst& select) {
    if (rewriter.platform.doubles && rewriter.context.settings().key("ForceDPEmulation") == 0)
        return false;
    auto& build = rewriter.build;
    FixedVectorType* pair = FixedVectorType::get(build.getInt32Ty(), 2);
    const auto halvesOf = [&](Value* value) {
        Value* halves = build.CreateBitCast(value, pair);
        Value* low = build.CreateExtractElement(halves, build.getInt32(0));
        return std::pair(low, build.CreateExtractElement(halves, build.getInt32(1)));
    };
    const auto [trueLow, trueHigh] = halvesOf(select.getTrueValue());
    const auto [falseLow, falseHigh] = halvesOf(select.getFalseValue());
    Value* low = build.CreateSelect(select.getCondition(), trueLow, falseLow);
    Value* high = build.CreateSelect(select.getCondition(), trueHigh, falseHigh);
    Value* result = build.CreateInsertElement(llvm::UndefValue::get(pair), low, build.getInt32(0));
    result = build.CreateInsertElement(result, high, build.getInt32(1));
    return rewriter.replace(select, build.CreateBitCast(result, select.getType()),
                            "select of double became two selects of i32");
}

} // namespace

Value* spellOut(Rewriter& rewriter, Value* value) {
    const auto* constant = dyn_cast<llvm::Constant>(value);
    const auto* type = dyn_cast<FixedVectorType>(value->getType());
    if (constant == nullptr || type == nullptr || llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(constant))
        return nullptr;
    Value* chain = llvm::UndefValue::get(value->getType());
    for (unsigned lane = 0; lane < type->getNumElements(); ++lane)
        if (Value* element = constant->getAggregateElement(lane); !llvm::isa<llvm::UndefValue>(element))
            chain = rewriter.literal.CreateInsertElement(chain, element, rewriter.literal.getInt32(lane));
    return chain;
}

bool legalizeVector(Rewriter& rewriter, llvm::Instruction& instruction) {
    auto* select = dyn_cast<llvm::SelectInst>(&instruction);
    auto* type = dyn_cast<FixedVectorType>(instruction.getType());
    if (type == nullptr)
        return select != nullptr && select->getType()->isDoubleTy() && splitDoubleSelect(rewriter, *select);
    if (auto* insert = dyn_cast<llvm::InsertElementInst>(&instruction))
        return legalizeInsert(rewriter, *insert);
    if (auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction))
        return legalizeShuffle(rewriter, *shuffle);
    return select != nullptr && splitVectorSelect(rewriter, *select, *type);
}

} // namespace irscope::passes::legalization
