// Lowers a function of LLVM's to one of the interpreter's: its blocks and registers here, and each
// instruction in `Instructions.cpp`. What is not supported becomes an instruction that says so if it is ever
// reached.
#pragma once

#include "core/worker/lowering/Constants.h"

#include <unordered_map>

namespace irscope::worker::lowering {

class FunctionLowering {
public:
    /// IGC takes liberties with floats that its IR does not spell out.
    FunctionLowering(llvm::Function& source, Constants& constants, bool isIgc);

    Function lower() &&;

private:
    void orderBlocks();
    void lowerBlock(const llvm::BasicBlock& block);
    void addEdges(const llvm::BasicBlock& block);

    /// One without registers for a type or a constant that is not supported, which is then noted.
    Operand shapeOf(llvm::Type& type);
    Operand operandOf(const llvm::Value& value);
    Operand constant(Scalar type, Value value);
    Operand allocate(llvm::Type& type);
    void releaseOperandsOf(const llvm::Instruction& instruction);
    void refuse(std::string what);

    /// Adds an instruction that has the current one's result, flags and ordinal.
    Instruction& emit(const std::string& operation, std::vector<Operand> operands);
    std::vector<Operand> operandsOf(llvm::iterator_range<const llvm::Use*> uses);

    void lowerInstruction(const llvm::Instruction& instruction);
    bool lowerMove(const llvm::Instruction& instruction);
    void lowerWide(const llvm::Instruction& instruction, const std::string& operation);
    void lowerAddress(llvm::Type& pointee, llvm::iterator_range<const llvm::Use*> uses);
    void lowerAccess(const llvm::Instruction& access, const llvm::Value& pointer, const llvm::Value* stored);
    bool lowerBuiltInVariable(const llvm::LoadInst& load);
    void lowerCall(const llvm::CallBase& call);
    bool lowerSpirvIntrinsic(const llvm::CallBase& call, std::string_view name);
    void applyFloatingPointFlags(const llvm::Instruction& instruction, Instruction& lowered);
    void applyRange(const llvm::Instruction& instruction);
    std::uint32_t firstFieldOf(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices);

    llvm::Function& source_;
    const llvm::DataLayout& layout_;
    Constants& constants_;
    bool isIgc_;
    Function function_;

    std::unordered_map<const llvm::BasicBlock*, std::uint32_t> blockIndices_;
    /// For the header of a loop, the block that its back edges go through.
    std::unordered_map<const llvm::BasicBlock*, std::uint32_t> latchIndices_;
    std::unordered_map<const llvm::Instruction*, std::uint32_t> ordinals_;
    std::unordered_map<const llvm::Value*, Operand> registers_;
    std::unordered_map<const llvm::PHINode*, Operand> phiInputs_;
    /// A value that is used only in its own block gives its registers back after the last of those uses.
    std::unordered_map<const llvm::Value*, unsigned> usesLeft_;
    std::map<std::uint32_t, std::vector<std::uint32_t>> freeSlots_; ///< by their number

    Block* block_ = nullptr;
    Instruction current_; ///< what `emit` starts from
    std::string refusal_; ///< of the current instruction
};

} // namespace irscope::worker::lowering
