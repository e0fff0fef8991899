// What the rules of legalization build with, and how they put their result in an instruction's place.
#pragma once

#include "passes/Building.h"
#include "passes/Context.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace irscope::passes::legalization {

/// `replace` and `supersede` return true, which is a rule's word for "done".
class Rewriter {
public:
    Rewriter(llvm::Function& function, Context& context);

    Context& context;
    const schema::Platform& platform;
    const llvm::DataLayout& layout;
    llvm::IRBuilder<> build;                 ///< folds constants
    llvm::IRBuilder<llvm::NoFolder> literal; ///< emits every instruction
    std::deque<llvm::WeakVH> pending;        ///< what the sweep has yet to visit

    /// New code goes before this instruction, and has its location.
    void moveTo(llvm::Instruction& instruction);

    /// Emitted even if the type stays the same.
    llvm::Value* literalBitCast(llvm::Value* value, llvm::Type* type) {
        return literal.Insert(new llvm::BitCastInst(value, type));
    }

    bool isLegal(const llvm::Type* integer) const {
        return layout.isLegalInteger(integer->getIntegerBitWidth());
    }

    /// Moves the uses to `result`, if there is one, and erases the instruction. `what` is the remark.
    bool replace(llvm::Instruction& old, llvm::Value* result, const llvm::Twine& what);
    /// The same, but the instruction stays.
    bool supersede(llvm::Instruction& old, llvm::Value* result, const llvm::Twine& what);

    /// Has the rules tried on an instruction that a rule has made further down than where the sweep stands.
    llvm::Value* alsoSweep(llvm::Value* made) { return pending.emplace_back(made); }

    /// For instructions that the sweep has yet to reach. No rule is tried on them.
    void eraseLater(llvm::Instruction& instruction);
    bool isDoomed(const llvm::Instruction& instruction) const { return doomed_.contains(&instruction); }
    void eraseDoomed();

    static void eraseIfUnused(llvm::Value* value);

    /// Builds a vector from `undef`, with one insert after each lane's own instructions.
    llvm::Value* byLanes(llvm::FixedVectorType* type,
                         llvm::function_ref<llvm::Value*(llvm::Value* index)> lane, unsigned indexBits = 32);

private:
    llvm::SmallPtrSet<const llvm::Instruction*, 16> doomed_;
    std::vector<llvm::WeakVH> erasures_;
};

/// Such as `<4 x float>` for a vector of four and the element `float`.
inline llvm::Type* withElement(const llvm::Value* shape, llvm::Type* element) {
    return shape->getType()->getWithNewType(element);
}

} // namespace irscope::passes::legalization
