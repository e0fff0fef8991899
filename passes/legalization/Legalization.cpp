// Merges the returns, sweeps once over the instructions, and expands the divisions.
#include "passes/Passes.h"
#include "passes/legalization/Rules.h"

#include <llvm/IR/InstIterator.h>

namespace irscope::passes {
namespace {

using namespace legalization;
using Family = bool (*)(Rewriter&, llvm::Instruction&);

bool dropAssumption(Rewriter& rewriter, llvm::Instruction& instruction) {
    return llvm::isa<llvm::AssumeInst>(instruction) &&
           rewriter.replace(instruction, nullptr, "dropped llvm.assume");
}

constexpr std::array<Family, 13> kFamilies{
    legalizeFloatCompare,   legalizeBoolean,         legalizeIntegerCompare,   legalizeVector,
    legalizeMemory,         legalizeBooleanVariable, legalizeAddressSpaceCast, legalizeIntegerCast,
    legalizeFloatOperation, legalizeFloatCall,       legalizeBitCall,          legalizeOverflow,
    dropAssumption};

/// Visits the instructions that are there at the start, and of those that rules make, only the ones they ask
/// for.
bool sweep(llvm::Function& function, Rewriter& rewriter, llvm::ArrayRef<Family> families) {
    for (llvm::Instruction& instruction : llvm::instructions(function))
        rewriter.pending.emplace_back(&instruction);

    bool changed = false;
    for (; !rewriter.pending.empty(); rewriter.pending.pop_front()) {
        auto* instruction =
            llvm::dyn_cast_or_null<llvm::Instruction>(static_cast<llvm::Value*>(rewriter.pending.front()));
        if (instruction == nullptr || rewriter.isDoomed(*instruction))
            continue;
        rewriter.moveTo(*instruction);
        changed |= llvm::any_of(families, [&](Family family) { return family(rewriter, *instruction); });
    }
    rewriter.eraseDoomed();
    return changed;
}

} // namespace

bool legalize(llvm::Function& function, Context& context) {
    if (!context.metadata().functions().contains(function))
        return false;
    Rewriter rewriter(function, context);
    bool changed = mergeReturns(function, context);
    changed |= sweep(function, rewriter, kFamilies);
    changed |= sweep(function, rewriter, {expandDivision});
    return changed;
}

} // namespace irscope::passes
