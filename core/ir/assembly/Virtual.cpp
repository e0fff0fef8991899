// PTX and SPIR-V, whose registers are virtual, so that each is a file of its own.
#include "core/ir/assembly/Assembly.h"
#include "core/ir/assembly/Matching.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// Where the results of a PTX instruction end in its operands: after the first, which may be `{%r1, %r2}`.
std::size_t endOfPtxResults(const InstructionParts& parts) {
    static const QRegularExpression none(
        R"(^(bra|brx|call|ret|nanosleep|(bar|barrier)(?!.*\.red)|stackrestore|pmevent)\b)");
    const std::string_view operands = trimmed(parts.operands);
    if (operands.starts_with('[') || toQString(parts.opcode).contains(none))
        return 0;
    return std::min(parts.operands.find(operands.starts_with('{') ? '}' : ','), parts.operands.size());
}

/// Those that start between the two positions of the line are written.
std::vector<RegisterOperand> virtualRegistersIn(std::string_view line, const InstructionParts& parts,
                                                qsizetype resultsBegin, qsizetype resultsEnd) {
    static const QRegularExpression pattern(R"(%\w+(\.[xyz]\b)?)");
    const std::size_t end = parts.operands.data() - line.data() + parts.operands.size();
    std::vector<RegisterOperand> found;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(asLatin1(line.substr(0, end)))) {
        const bool writes = match.capturedStart() >= resultsBegin && match.capturedStart() < resultsEnd;
        found.push_back({.span = spanOf(match, 0),
                         .file = match.captured(),
                         .reads = !writes,
                         .writes = writes,
                         .isVirtual = true});
    }
    return found;
}

class PtxDialect final : public AssemblyDialect {
public:
    PtxDialect() : AssemblyDialect("ptx", "PTX", "//") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        const InstructionParts parts = partsOf(line);
        if (parts.opcode.empty())
            return {};
        const qsizetype operands = parts.operands.data() - line.data();
        std::vector<RegisterOperand> found = virtualRegistersIn(
            line, parts, operands, operands + static_cast<qsizetype>(endOfPtxResults(parts)));
        // LLVM names a register for its size. Predicates and special registers take no room.
        static const QRegularExpression sized(R"(\A%(?:r|f|rs|hh?|(rd|fd)|(rq))\d+\z)");
        for (RegisterOperand& operand : found) {
            const QRegularExpressionMatch match = sized.match(operand.file);
            operand.registerClass = match.hasMatch() ? RegisterClass::Vector : RegisterClass::Uncounted;
            operand.unitBytes = match.hasCaptured(2) ? 16 : match.hasCaptured(1) ? 8 : 4;
            operand.isPredicated = !parts.prefix.empty();
        }
        return found;
    }
};

class SpirvDialect final : public AssemblyDialect {
public:
    SpirvDialect() : AssemblyDialect("spirv", "SPIR-V", ";") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        const InstructionParts parts = partsOf(line);
        if (parts.opcode.empty())
            return {};
        return virtualRegistersIn(line, parts, 0, parts.operands.data() - line.data());
    }
};

} // namespace

std::unique_ptr<Dialect> makePtxDialect() {
    return std::make_unique<PtxDialect>();
}

std::unique_ptr<Dialect> makeSpirvDialect() {
    return std::make_unique<SpirvDialect>();
}

} // namespace irscope
