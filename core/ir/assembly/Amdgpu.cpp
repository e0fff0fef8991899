// The assembly of AMD's GPUs.
#include "core/ir/Dialects.h"
#include "core/ir/assembly/Assembly.h"
#include "core/ir/assembly/Matching.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// How many of an AMDGPU instruction's first operands it writes.
qsizetype resultsOfAmdgpu(const QString& opcode, const QString& operands) {
    static const QRegularExpression none(
        R"(_store|_load_lds|^(exp|export|s_(cmp|bitcmp|cbranch|setpc|set_pc|setreg|wait|sendmsg(halt)?$|set_gpr|sleep|prefetch|buffer_prefetch|barrier|dcache|rfe)\w*)$)");
    static const QRegularExpression two(
        R"(^v_((add|sub|subrev)[cb]?_co_|subbrev_co_|mad_co_|mad_[ui]64_[ui]32|div_scale|swap))");
    static const QRegularExpression oldCarry(R"(^v_(add|sub|subrev|addc|subb|subbrev)_[ui]32)");
    static const QRegularExpression resultOfDs(
        R"(_rtn|^ds_(read|load|b?permute|swizzle|append|consume|param|direct|ordered|bvh))");
    static const QRegularExpression returns(R"(\b(glc|sc0|th:TH_ATOMIC_\w*R\w*)\b)");
    static const QRegularExpression toLds(R"(\blds\b)");
    const qsizetype count = operands.count(u',') + 1;
    if (opcode.startsWith("ds_"))
        return opcode.contains(resultOfDs) ? 1 : 0;
    if (opcode.contains("_atomic"))
        return operands.contains(returns) ? 1 : 0;
    if (opcode.startsWith("v_cmpx")) // from GFX10 on, it writes only `exec`, and does not say so
        return count > 2 ? 1 : 0;
    if (opcode.contains(none) || operands.contains(toLds))
        return 0;
    return opcode.contains(two) || (opcode.contains(oldCarry) && count > 3) ? 2 : 1;
}

void addAmdgpuRegisters(const QString& instruction, qsizetype offset, std::vector<RegisterOperand>& found) {
    static const QRegularExpression start(R"(^\s*(\S+))");
    static const QRegularExpression pattern(
        R"((?<![\w.$@])(?:(v|s|a|ttmp)(?:(\d{1,4})(?:\.[lh])?|\[(\d{1,4}):(\d{1,4})\])|(vcc|exec|flat_scratch)(_lo|_hi)?|(m0))(?![\w@]))");
    static const QRegularExpression accumulates(
        R"(^(v_(dual_|pk_)?(f?mac|dot\w+c_|writelane|swap|smfmac|swmmac|permlane)|s_(addk|mulk|cmov|bitset|fmac)|(buffer|image)_atomic))");
    static const QRegularExpression keepsRest("_d16|_mixlo|_mixhi|_dpp");
    const QRegularExpressionMatch head = start.match(instruction);
    const QString opcode = head.captured(1);
    const QString operands = instruction.mid(head.capturedEnd());
    const qsizetype results = resultsOfAmdgpu(opcode, operands);
    for (const QRegularExpressionMatch& match : pattern.globalMatch(operands)) {
        RegisterOperand operand{.span = spanOf(match, offset + head.capturedEnd()),
                                .file = match.captured(1) + match.captured(5) + match.captured(7)};
        if (match.hasCaptured(5)) {
            operand.begin = match.captured(6) == "_hi" ? 1 : 0;
            operand.end = match.captured(6) == "_lo" ? 1 : 2;
        } else {
            operand.begin = match.captured(match.hasCaptured(2) ? 2 : 3).toInt();
            operand.end = match.captured(match.hasCaptured(2) ? 2 : 4).toInt() + 1;
        }
        operand.writes = operands.first(match.capturedStart()).count(u',') < results;
        operand.reads = !operand.writes || opcode.contains(accumulates);
        operand.registerClass = operand.file == "v"   ? RegisterClass::Vector
                                : operand.file == "s" ? RegisterClass::Scalar
                                : operand.file == "a" ? RegisterClass::Accumulation
                                                      : RegisterClass::Uncounted;
        operand.isPredicated = opcode.contains(keepsRest) || operands.contains("UNUSED_PRESERVE") ||
                               match.captured().contains(u'.');
        found.push_back(std::move(operand));
    }
}

std::vector<RegisterOperand> amdgpuRegistersIn(std::string_view line, const InstructionParts& parts) {
    std::vector<RegisterOperand> found;
    qsizetype offset = parts.opcode.data() - line.data();
    // A dual instruction is two of them, with "::" in between.
    for (const QString& half :
         asLatin1(line.substr(offset, parts.opcode.size() + parts.operands.size())).split("::")) {
        addAmdgpuRegisters(half, offset, found);
        offset += half.size() + 2;
    }
    return found;
}

class AmdgpuDialect final : public AssemblyDialect {
public:
    AmdgpuDialect() : AssemblyDialect("amdgpu", "AMDGPU ISA", ";") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        const InstructionParts parts = partsOf(line);
        return parts.opcode.empty() ? undefinedIn(line) : amdgpuRegistersIn(line, parts);
    }

private:
    /// LLVM says in a comment where registers get a value that does not matter.
    static std::vector<RegisterOperand> undefinedIn(std::string_view line) {
        std::vector<RegisterOperand> found = mir().registersIn(textAfter(line, "; implicit-def: "));
        for (RegisterOperand& operand : found)
            operand = {.file = operand.file.mid(1, 1),
                       .begin = operand.begin,
                       .end = operand.end,
                       .reads = false,
                       .writes = true,
                       .registerClass = operand.registerClass};
        return found;
    }
};

} // namespace

std::unique_ptr<Dialect> makeAmdgpuDialect() {
    return std::make_unique<AmdgpuDialect>();
}

} // namespace irscope
