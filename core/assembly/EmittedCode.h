// A kernel's vISA, beside the IR that IGC has marked with the first vISA instruction that it emitted for each
// line.
#pragma once

#include <map>
#include <string_view>
#include <vector>

namespace irscope {

/// It refers to the texts that it was read from. Lines count from 0.
struct EmittedCode {
    struct VisaInstruction {
        int line = 0;
        bool followsLabel = false;
        std::string_view opcode;
        /// Variables by the name of what they are an alias of, and immediates without their type.
        std::string_view destination;
        std::vector<std::string_view> sources;
    };

    struct IrInstruction {
        int line = 0;
        int firstId = -1; ///< -1 if it has no mark; one that made no code carries the mark of the next
        std::string_view block, result, opcode;
        std::vector<std::string_view> operands; ///< the values and blocks that it names, without their `%`
        std::map<std::string_view, std::string_view> incoming; ///< of a phi: the value or constant, by block
    };

    EmittedCode(std::string_view visaText, std::string_view markedIr);

    /// The instruction whose mark is the last at or before this id, unless a label lies between. Else null.
    const IrInstruction* markedFor(int id) const;

    std::map<int, VisaInstruction> visa; ///< by id
    std::vector<IrInstruction> ir;

private:
    void readVisa(std::string_view text);
    void readIr(std::string_view text);

    std::map<int, std::size_t> irById_;
};

/// The number after the last `mark` in a line; -1 if there is none.
int numberAfter(std::string_view line, std::string_view mark);

} // namespace irscope
