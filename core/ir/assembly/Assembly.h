// What the assembly languages have in common.
#pragma once
#include "core/ir/Dialect.h"

#include <memory>

namespace irscope {

/// The lines that say something to an assembler, without `//` and `;` comments and without outer spaces.
std::vector<std::string_view> withoutComments(std::string_view assembly);

/// Without its comment. Empty if the line is a directive, a label or the like.
std::string_view instructionIn(std::string_view line);

/// Views of one line of a listing.
struct InstructionParts {
    std::string_view prefix; ///< a predicate, as in "(W&f0.0) mov" and "@%p1 bra", or SPIR-V's "%5 ="
    std::string_view opcode; ///< empty if the line is no instruction
    std::string_view operands;
};

InstructionParts partsOf(std::string_view line);

class AssemblyDialect : public Dialect {
public:
    /// `comment` is what starts one.
    AssemblyDialect(QString id, QString title, std::string_view comment, bool inheritsIds = false);

    bool isInstruction(std::string_view line) const override { return !instructionIn(line).empty(); }
    std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const override;

protected:
    Style styleOfWord(Styling& at) const override;
};

std::unique_ptr<Dialect> makeAmdgpuDialect();
/// Xe ISA with registers of 32 and of 64 bytes, vISA, and G4 IR.
std::vector<std::unique_ptr<Dialect>> makeIntelDialects();
std::unique_ptr<Dialect> makePtxDialect();
std::unique_ptr<Dialect> makeSassDialect();
std::unique_ptr<Dialect> makeSpirvDialect();

} // namespace irscope
