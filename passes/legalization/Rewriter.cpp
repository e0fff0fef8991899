#include "passes/legalization/Rewriter.h"

namespace irscope::passes::legalization {

Rewriter::Rewriter(llvm::Function& function, Context& context)
    : context(context), platform(context.settings().platform), layout(function.getParent()->getDataLayout()),
      build(function.getContext()), literal(function.getContext()) {}

void Rewriter::moveTo(llvm::Instruction& instruction) {
    for (llvm::IRBuilderBase* builder : std::initializer_list<llvm::IRBuilderBase*>{&build, &literal}) {
        builder->SetInsertPoint(&instruction);
        builder->clearFastMathFlags();
    }
}

bool Rewriter::supersede(llvm::Instruction& old, llvm::Value* result, const llvm::Twine& what) {
    context.remark(old, what);
    // Only in unreachable code can an instruction be its own result.
    if (result != nullptr)
        old.replaceAllUsesWith(result != &old ? result : llvm::UndefValue::get(old.getType()));
    return true;
}

bool Rewriter::replace(llvm::Instruction& old, llvm::Value* result, const llvm::Twine& what) {
    supersede(old, result, what);
    old.eraseFromParent();
    return true;
}

void Rewriter::eraseLater(llvm::Instruction& instruction) {
    doomed_.insert(&instruction);
    erasures_.emplace_back(&instruction);
}

void Rewriter::eraseDoomed() {
    for (llvm::Value* value : erasures_)
        if (value != nullptr)
            llvm::cast<llvm::Instruction>(value)->dropAllReferences();
    for (llvm::Value* value : erasures_)
        if (value != nullptr)
            llvm::cast<llvm::Instruction>(value)->eraseFromParent();
    erasures_.clear();
    doomed_.clear();
}

void Rewriter::eraseIfUnused(llvm::Value* value) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
        instruction != nullptr && instruction->use_empty())
        instruction->eraseFromParent();
}

llvm::Value* Rewriter::byLanes(llvm::FixedVectorType* type,
                               llvm::function_ref<llvm::Value*(llvm::Value*)> lane, unsigned indexBits) {
    llvm::Value* vector = llvm::UndefValue::get(type);
    for (unsigned each = 0; each < type->getNumElements(); ++each) {
        llvm::Value* index = build.getIntN(indexBits, each);
        vector = build.CreateInsertElement(vector, lane(index), index);
    }
    return vector;
}

} // namespace irscope::passes::legalization
