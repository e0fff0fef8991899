#include "core/worker/lowering/Functions.h"

#include "core/worker/interpreter/operations/Table.h"
#include "core/worker/lowering/Kernels.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace irscope::worker::lowering {
namespace {

bool isUsedOnlyInItsBlock(const llvm::Instruction& instruction) {
    return llvm::all_of(instruction.users(), [&](const llvm::User* user) {
        return !llvm::isa<llvm::PHINode>(user) &&
               llvm::cast<llvm::Instruction>(user)->getParent() == instruction.getParent();
    });
}

} // namespace

FunctionLowering::FunctionLowering(llvm::Function& source, Constants& constants, bool isIgc)
    : source_(source), layout_(source.getParent()->getDataLayout()), constants_(constants), isIgc_(isIgc) {}

Function FunctionLowering::lower() && {
    function_.name = source_.getName().str();
    describeSignature(source_, function_);
    for (const llvm::Argument& argument : source_.args())
        function_.parameters[argument.getArgNo()].registers = operandOf(argument);
    for (const llvm::Instruction& instruction : llvm::instructions(source_))
        if (!llvm::isa<llvm::DbgInfoIntrinsic>(instruction))
            ordinals_.try_emplace(&instruction, ordinals_.size());
    orderBlocks();
    for (const llvm::BasicBlock& block : source_)
        if (blockIndices_.contains(&block))
            lowerBlock(block);
    return std::move(function_);
}

/// In reverse post-order, but with each loop finished before any block that follows its header there.
void FunctionLowering::orderBlocks() {
    const llvm::DominatorTree dominators(source_);
    const llvm::LoopInfo loops(dominators);
    llvm::DenseMap<const llvm::Loop*, std::vector<const llvm::BasicBlock*>>
        members; // an inner loop by its header
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<const llvm::Function*>(&source_)) {
        const llvm::Loop* loop = loops.getLoopFor(block);
        members[loop].push_back(block);
        if (loops.isLoopHeader(block))
            members[loop->getParentLoop()].push_back(block);
    }
    const auto place = [&](const auto& self, const llvm::Loop* loop) -> void {
        for (const llvm::BasicBlock* block : members.find(loop)->second) {
            if (loops.getLoopFor(block) != loop) {
                self(self, loops.getLoopFor(block));
                continue;
            }
            blockIndices_[block] = function_.blocks.size();
            function_.blocks.emplace_back();
        }
        if (loop == nullptr)
            return;
        latchIndices_[loop->getHeader()] = function_.blocks.size();
        function_.blocks.push_back({.instructions = {{operationNamed("jump")}},
                                    .edges = {{.target = blockIndices_[loop->getHeader()]}}});
    };
    place(place, nullptr);
}

void FunctionLowering::lowerBlock(const llvm::BasicBlock& block) {
    block_ = &function_.blocks[blockIndices_[&block]];
    block_->instructions.reserve(block.size());
    for (const llvm::Instruction& instruction : block) {
        if (llvm::isa<llvm::DbgInfoIntrinsic>(instruction))
            continue;
        const std::size_t first = block_->instructions.size();
        refusal_.clear();
        if (isUsedOnlyInItsBlock(instruction) && !registers_.contains(&instruction))
            usesLeft_[&instruction] = instruction.getNumUses();
        current_ = {};
        current_.result = operandOf(instruction);
        current_.ordinal = ordinals_[&instruction];
        lowerInstruction(instruction);
        if (instruction.isTerminator())
            addEdges(block);

        if (!refusal_.empty()) {
            block_->instructions.resize(first);
            emit("unsupported", {}).name = refusal_;
        } else if (block_->instructions.size() > first && block_->instructions.back().shown.count == 0) {
            block_->instructions.back().shown = current_.result;
        }
        releaseOperandsOf(instruction);
    }
}

void FunctionLowering::addEdges(const llvm::BasicBlock& block) {
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
        const bool isBackEdge = latchIndices_.contains(successor) &&
                                blockIndices_[successor] <= blockIndices_[&block] &&
                                blockIndices_[&block] < latchIndices_[successor];
        Edge edge{.target = isBackEdge ? latchIndices_[successor] : blockIndices_[successor]};
        for (const llvm::PHINode& phi : successor->phis()) {
            if (!phiInputs_.contains(&phi))
                phiInputs_[&phi] = allocate(*phi.getType());
            if (const int incoming = phi.getBasicBlockIndex(&block); incoming >= 0)
                edge.copies.emplace_back(phiInputs_[&phi], operandOf(*phi.getIncomingValue(incoming)));
            else
                refuse("a phi without a value for one of its edges");
        }
        block_->edges.push_back(std::move(edge));
    }
}

Operand FunctionLowering::shapeOf(llvm::Type& type) {
    const std::optional<std::vector<Field>> fields = fieldsOf(type, layout_);
    if (!fields)
        refuse("the type " + textOf(type));
    if (!fields || fields->empty())
        return {};
    function_.usesFloats |= fields->front().type.isFloat();
    return {.count = static_cast<std::uint32_t>(fields->size()),
            .type = fields->front().type,
            .addressSpace = fields->front().addressSpace};
}

Operand FunctionLowering::allocate(llvm::Type& type) {
    Operand operand = shapeOf(type);
    operand.slot = std::exchange(function_.registerCount, function_.registerCount + operand.count);
    return operand;
}

Operand FunctionLowering::operandOf(const llvm::Value& value) {
    if (const auto known = registers_.find(&value); known != registers_.end() && known->second.count > 0)
        return known->second;
    Operand operand = shapeOf(*value.getType());
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) {
        const std::optional<std::vector<Value>> values = constants_.valuesOf(*constant, layout_);
        if (!values) {
            std::string text;
            llvm::raw_string_ostream out(text);
            constant->printAsOperand(out);
            refuse("the constant " + text);
            return {};
        }
        operand.constants = constants_.registersOf(*values);
    } else if (std::vector<std::uint32_t>& free = freeSlots_[operand.count];
               usesLeft_.contains(&value) && !free.empty()) {
        operand.slot = free.back();
        free.pop_back();
    } else {
        operand = allocate(*value.getType());
    }
    return registers_[&value] = operand;
}

Operand FunctionLowering::constant(Scalar type, Value value) {
    return {.count = 1, .type = type, .constants = constants_.registersOf({value})};
}

void FunctionLowering::releaseOperandsOf(const llvm::Instruction& instruction) {
    for (const llvm::Value* operand : instruction.operand_values())
        if (const auto left = usesLeft_.find(operand); left != usesLeft_.end() && --left->second == 0)
            freeSlots_[registers_[operand].count].push_back(registers_[operand].slot);
}

void FunctionLowering::refuse(std::string what) {
    if (refusal_.empty())
        refusal_ = std::move(what);
}

Instruction& FunctionLowering::emit(const std::string& operation, std::vector<Operand> operands) {
    Instruction& lowered = block_->instructions.emplace_back(current_);
    if (const Operation* known = findOperation(operation))
        static_cast<Operation&>(lowered) = *known;
    else
        refuse(operation);
    lowered.operands = std::move(operands);
    return lowered;
}

std::vector<Operand> FunctionLowering::operandsOf(llvm::iterator_range<const llvm::Use*> uses) {
    std::vector<Operand> operands;
    for (const llvm::Value* value : uses)
        operands.push_back(operandOf(*value));
    return operands;
}

} // namespace irscope::worker::lowering
