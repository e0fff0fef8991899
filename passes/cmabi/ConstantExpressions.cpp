#include "passes/cmabi/Steps.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

namespace irscope::passes::cmabi {
namespace {

using llvm::dyn_cast;
using llvm::Value;

bool holdsLocalizable(const Value* value) {
    if (const auto* global = dyn_cast<llvm::GlobalVariable>(value))
        return isLocalizable(*global);
    return llvm::isa<llvm::ConstantAggregate, llvm::ConstantExpr>(value) &&
           llvm::any_of(llvm::cast<llvm::User>(value)->operands(), holdsLocalizable);
}

class Expander {
public:
    explicit Expander(llvm::LLVMContext& context) : build_(context) {}

    unsigned count() const { return count_; }

    void expandOperands(llvm::Instruction& user) {
        llvm::SmallVector<llvm::Instruction*> made;
        auto* phi = dyn_cast<llvm::PHINode>(&user);
        for (llvm::Use& operand : user.operands()) {
            build_.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator() : &user);
            build_.SetCurrentDebugLocation(user.getDebugLoc());
            Value* expanded = expand(operand, made);
            if (phi != nullptr) // all edges from one block must agree
                phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), expanded);
            else if (expanded != operand)
                operand.set(expanded);
        }
        for (llvm::Instruction* instruction : made)
            expandOperands(*instruction);
    }

private:
    Value* expand(Value* operand, llvm::SmallVectorImpl<llvm::Instruction*>& made) {
        if (const auto* expression = dyn_cast<llvm::ConstantExpr>(operand)) {
            ++count_;
            return made.emplace_back(build_.Insert(expression->getAsInstruction()));
        }
        auto* aggregate = dyn_cast<llvm::ConstantAggregate>(operand);
        if (aggregate == nullptr)
            return operand;
        const auto* vector = dyn_cast<llvm::ConstantVector>(aggregate);
        const auto isExpression = [](const Value* lane) {
            return llvm::isa_and_nonnull<llvm::ConstantExpr>(lane);
        };
        if (vector != nullptr && isExpression(vector->getSplatValue()))
            return build_.CreateVectorSplat(vector->getNumOperands(), expand(vector->getSplatValue(), made));
        const bool hasExpression = vector != nullptr && llvm::any_of(vector->operands(), isExpression);
        return hasExpression || holdsLocalizable(aggregate) ? assemble(*aggregate, made) : operand;
    }

    Value* assemble(llvm::ConstantAggregate& aggregate, llvm::SmallVectorImpl<llvm::Instruction*>& made) {
        llvm::SmallVector<Value*> members;
        for (Value* member : aggregate.operands())
            members.push_back(expand(member, made));
        Value* result = llvm::UndefValue::get(aggregate.getType());
        for (unsigned index = 0; index < members.size(); ++index) {
            Value* member = members[index];
            const bool isVector = result->getType()->isVectorTy();
            if (!holdsLocalizable(member))
                result = isVector ? build_.CreateInsertElement(result, member, index)
                                  : build_.CreateInsertValue(result, member, index);
            else if (isVector) // it must not fold back into a constant
                result =
                    build_.Insert(llvm::InsertElementInst::Create(result, member, build_.getInt64(index)));
            else
                result = build_.Insert(llvm::InsertValueInst::Create(result, member, index));
        }
        return result;
    }

    llvm::IRBuilder<> build_;
    unsigned count_ = 0;
};

} // namespace

void expandConstantExpressions(llvm::Function& function, Context& context) {
    Expander expander(function.getContext());
    for (llvm::BasicBlock* block : llvm::depth_first(&function))
        for (llvm::Instruction* instruction : llvm::to_vector(llvm::make_pointer_range(*block)))
            if (!instruction->isEHPad())
                expander.expandOperands(*instruction);
    if (expander.count() > 0)
        context.remark(function,
                       "turned " + llvm::Twine(expander.count()) + " constant expressions into instructions");
}

} // namespace irscope::passes::cmabi
