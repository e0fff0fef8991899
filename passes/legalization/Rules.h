// The families of rules. Each tries its rules on an instruction, and returns whether one of them applied.
//
// Tests match the instructions that a rule emits and their order. So no two of them are ever made in the
// arguments of one call, which C++ may evaluate in any order.
#pragma once

#include "passes/legalization/Rewriter.h"

namespace irscope::passes::legalization {

bool mergeReturns(llvm::Function& function, Context& context);

bool legalizeFloatCompare(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeBoolean(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeIntegerCompare(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeVector(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeMemory(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeBooleanVariable(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeAddressSpaceCast(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeIntegerCast(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeFloatOperation(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeFloatCall(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeBitCall(Rewriter& rewriter, llvm::Instruction& instruction);
bool legalizeOverflow(Rewriter& rewriter, llvm::Instruction& instruction);

bool expandDivision(Rewriter& rewriter, llvm::Instruction& instruction);

/// A chain of inserts that makes a constant vector. Null for anything else, `undef` included.
llvm::Value* spellOut(Rewriter& rewriter, llvm::Value* value);

/// Makes a branch or a select do what it did on the opposite condition. False if the use is no such thing.
bool canInvert(const llvm::Use& condition);
void invert(llvm::User& user);

} // namespace irscope::passes::legalization
