// Lowers the matrix instructions of one function.
#pragma once

#include "passes/joint-matrix/Operation.h"

#include <llvm/ADT/MapVector.h>

namespace irscope::passes::matrices {

/// From the functions that have matrices in their signatures to those that have slices.
using Clones = llvm::MapVector<llvm::Function*, llvm::Function*>;

class Lowering {
public:
    /// `subject` is the function that errors name: for a clone, its original.
    Lowering(llvm::Function& function, const llvm::Function& subject, unsigned subGroupSize,
             SliceTypes& types, const Clones& clones, Context& context);

    /// Says what stands for a value that is not an instruction of the function.
    void bind(llvm::Value& old, llvm::Value& lowered) { lowered_[&old] = &lowered; }

    void run();

    // The rest is for the code of each operation.

    Context& context;
    const schema::Platform& platform;
    llvm::IRBuilder<> build;

    Slice sliceOf(const llvm::Value* matrix) const {
        return types_.sliceOf(matrix->getType(), subGroupSize_);
    }

    /// Lowers the value first, at its own place, if that has not happened yet.
    llvm::Value* lowered(llvm::Value* value);

    /// Variables at the very start of the function, in this order.
    llvm::SmallVector<llvm::AllocaInst*> temporaries(llvm::ArrayRef<llvm::Type*> types);
    llvm::AllocaInst* temporary(llvm::Type* type) { return temporaries({type}).front(); }

    /// The one temporary that a slice value is stored to whenever its address is needed.
    llvm::AllocaInst* homeOf(llvm::Value* slice);

    llvm::Value* pointerAs(llvm::Value* pointer, llvm::Type* pointee);
    llvm::Value* asBytes(llvm::Value* pointer) { return pointerAs(pointer, build.getInt8Ty()); }

    /// A number's bits as another type of number, cut or filled up with zeros if need be.
    llvm::Value* reinterpret(llvm::Value* number, llvm::Type* type);

    /// About the instruction that is being lowered.
    void error(const llvm::Twine& text) { context.error(text, &subject_, &*build.GetInsertPoint()); }
    void warning(const llvm::Twine& text) { context.warning(text, &subject_, &*build.GetInsertPoint()); }

private:
    llvm::Type* lowered(llvm::Type* type) { return types_.lower(type, subGroupSize_); }
    llvm::Value* loweredConstant(llvm::Constant& constant);
    llvm::Value* lower(llvm::Instruction& instruction);
    llvm::Value* lower(const Operation& operation);
    llvm::Value* recreate(llvm::Instruction& old);
    void retarget(llvm::CallBase& call);
    bool storeThroughInteger(llvm::Instruction& instruction);
    void finish();

    llvm::Function& function_;
    const llvm::Function& subject_;
    unsigned subGroupSize_;
    SliceTypes& types_;
    const Clones& clones_;
    llvm::SmallPtrSet<llvm::Value*, 32> waiting_;
    /// For an instruction that is being lowered and needs its own result, as in a loop, a placeholder.
    llvm::DenseMap<const llvm::Value*, llvm::WeakTrackingVH> lowered_;
    llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> homes_;
    std::vector<llvm::Instruction*> replaced_;
    std::vector<llvm::WeakVH> maybeUnused_;
};

/// Each returns what replaces the call; null for one without a result.
llvm::Value* lowerMemoryOperation(Lowering& lowering, const Operation& operation);
llvm::Value* lowerPrefetch(Lowering& lowering, const Operation& operation);
llvm::Value* lowerMultiplyAdd(Lowering& lowering, const Operation& operation);
llvm::Value* lowerFill(Lowering& lowering, const Operation& operation);
llvm::Value* lowerLength(Lowering& lowering, const Operation& operation);
llvm::Value* lowerCoordinates(Lowering& lowering, const Operation& operation);
llvm::Value* lowerElementRead(Lowering& lowering, const Operation& operation);
llvm::Value* lowerElementWrite(Lowering& lowering, const Operation& operation);

/// Parts of the builtins' names, such as `PackedA_` and `SG16_8x16_i16`.
llvm::StringRef roleName(const Matrix& matrix);
std::string shapeName(const Matrix& matrix, const schema::Platform& platform);

} // namespace irscope::passes::matrices
