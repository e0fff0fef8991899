// The calls that stand for SPIR-V's matrix operations, and the operands that each must have.
#pragma once

#include "passes/joint-matrix/Matrix.h"

namespace irscope::passes::matrices {

/// What an operand is. An operation lists its operands by these letters.
enum class Operand : char {
    Pointer = 'p',
    Matrix = 'm',
    SecondMatrix = 'b',
    ThirdMatrix = 'c',
    Layout = 'L', // capitals are constants
    Rows = 'R',
    Columns = 'C',
    CacheLevel = 'K',
    Stride = 's',
    Index = 'i',
    Y = 'y',
    X = 'x',
    Height = 'h',
    Width = 'w',
    Value = 'v',
};

class Operation {
public:
    enum class Kind : std::uint8_t {
        Prefetch,
        Load,
        Store,
        MultiplyAdd,
        Fill,
        Length,
        Insert,
        Extract,
        Coordinates
    };

    /// Nothing for any other instruction.
    static std::optional<Operation> of(llvm::Instruction& instruction);

    llvm::CallInst& call() const { return *call_; }
    Kind kind() const { return form_->kind; }
    llvm::StringRef name() const { return form_->substring; }

    /// Whether it takes the bounds of the whole matrix, and stays inside them.
    bool isChecked() const { return form_->operands.contains(static_cast<char>(Operand::Height)); }

    /// What is wrong with the call; empty if nothing is. The rest may be asked only then.
    std::string fault() const;

    llvm::Value* operator[](Operand operand) const {
        return call_->getArgOperand(form_->operands.find(static_cast<char>(operand)));
    }
    unsigned constant(Operand operand) const {
        return llvm::cast<llvm::ConstantInt>((*this)[operand])->getLimitedValue(UINT_MAX);
    }

    struct Form {
        llvm::StringRef substring; ///< of the callee's name
        Kind kind;
        llvm::StringRef operands;
    };

private:
    Operation(llvm::CallInst& call, const Form& form) : call_(&call), form_(&form) {}

    llvm::CallInst* call_;
    const Form* form_;
};

/// The types that an instruction has, takes or names.
llvm::SmallVector<llvm::Type*> typesOf(const llvm::Instruction& instruction);

/// An operation, or an instruction with a matrix somewhere in its types.
bool involvesMatrix(llvm::Instruction& instruction);

} // namespace irscope::passes::matrices
