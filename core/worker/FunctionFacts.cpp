#include "core/worker/FunctionFacts.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace irscope::worker {
namespace {

std::vector<protocol::LoopFacts> loopsOf(llvm::Function& function) {
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    if (loops.empty())
        return {};
    const llvm::TargetLibraryInfoImpl libraryOfTarget(
        (llvm::Triple(function.getParent()->getTargetTriple())));
    llvm::TargetLibraryInfo library(libraryOfTarget);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);

    llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> indexOf;
    for (const llvm::BasicBlock& block : function)
        indexOf.try_emplace(&block, indexOf.size());
    std::vector<protocol::LoopFacts> all;
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        protocol::LoopFacts& facts = all.emplace_back(
            protocol::LoopFacts{.depth = loop->getLoopDepth(),
                                .trips = evolution.getSmallConstantTripCount(loop),
                                .isCountable = evolution.hasLoopInvariantBackedgeTakenCount(loop)});
        for (const llvm::BasicBlock* block : loop->blocks())
            facts.blocks.push_back(indexOf.lookup(block));
    }
    return all;
}

} // namespace

llvm::Function* functionToAnalyze(Recorder& recorder) {
    llvm::Function* function = recorder.module()->getFunction(recorder.channel().request().function);
    return function != nullptr && !function->isDeclaration() ? function : nullptr;
}

protocol::FunctionFacts factsOf(llvm::Function& function,
                                llvm::function_ref<bool(const llvm::Value&)> isDivergent) {
    const llvm::DataLayout& layout = function.getParent()->getDataLayout();
    const auto describe = [&](const llvm::Value& value) {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
        const bool chooses =
            instruction != nullptr && instruction->isTerminator() && instruction->getNumSuccessors() > 1;
        // The address of an alloca is a constant.
        const bool hasSize = value.getType()->isSized() && !llvm::isa<llvm::AllocaInst>(value);
        return protocol::ValueFacts{
            .bits = hasSize ? static_cast<std::uint32_t>(
                                  layout.getTypeSizeInBits(value.getType()).getKnownMinValue())
                            : 0,
            .isDivergent = (chooses || !value.getType()->isVoidTy()) && isDivergent(value)};
    };
    protocol::FunctionFacts facts{.loops = loopsOf(function)};
    llvm::transform(function.args(), std::back_inserter(facts.arguments), describe);
    llvm::transform(llvm::instructions(function), std::back_inserter(facts.instructions), describe);
    return facts;
}

} // namespace irscope::worker
