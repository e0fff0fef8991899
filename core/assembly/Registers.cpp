#include "core/assembly/Registers.h"

#include "core/assembly/XeRegisters.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// Each byte stays one character, so that positions in the result are positions in the line.
QString asLatin1(std::string_view bytes) {
    return QString::fromLatin1(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

Span spanOf(const QRegularExpressionMatch& match, qsizetype offset) {
    return {.begin = static_cast<std::uint32_t>(offset + match.capturedStart()),
            .end = static_cast<std::uint32_t>(offset + match.capturedEnd())};
}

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

/// Where the results of a PTX instruction end in its operands: after the first, which may be `{%r1, %r2}`.
std::size_t endOfPtxResults(const InstructionParts& parts) {
    static const QRegularExpression none(
        R"(^(bra|brx|call|ret|nanosleep|(bar|barrier)(?!.*\.red)|stackrestore|pmevent)\b)");
    const std::string_view operands = trimmed(parts.operands);
    if (operands.starts_with('[') || toQString(parts.opcode).contains(none))
        return 0;
    return std::min(parts.operands.find(operands.starts_with('{') ? '}' : ','), parts.operands.size());
}

/// PTX's registers and SPIR-V's ids are virtual, so each is a file of its own.
std::vector<RegisterOperand> virtualRegistersIn(std::string_view line, const InstructionParts& parts,
                                                InstructionSet set) {
    static const QRegularExpression pattern(R"(%\w+(\.[xyz]\b)?)");
    const qsizetype operands = parts.operands.data() - line.data();
    const qsizetype resultsBegin = set == InstructionSet::Ptx ? operands : 0;
    const qsizetype resultsEnd =
        operands + static_cast<qsizetype>(set == InstructionSet::Ptx ? endOfPtxResults(parts) : 0);
    std::vector<RegisterOperand> found;
    for (const QRegularExpressionMatch& match :
         pattern.globalMatch(asLatin1(line.substr(0, operands + parts.operands.size())))) {
        const bool writes = match.capturedStart() >= resultsBegin && match.capturedStart() < resultsEnd;
        found.push_back(
            {.span = spanOf(match, 0), .file = match.captured(), .reads = !writes, .writes = writes});
    }
    return found;
}

} // namespace

std::vector<RegisterOperand> registersIn(std::string_view line, InstructionSet set) {
    const InstructionParts parts = partsOf(line);
    if (parts.opcode.empty())
        return {};
    switch (set) {
    case InstructionSet::Amdgpu: return amdgpuRegistersIn(line, parts);
    case InstructionSet::Xe: return xeRegistersIn(line, 32);
    case InstructionSet::XeWide: return xeRegistersIn(line, 64);
    case InstructionSet::Ptx:
    case InstructionSet::Spirv: return virtualRegistersIn(line, parts, set);
    case InstructionSet::Visa: break;
    }
    return {};
}

std::vector<RegisterOperand> accessesTo(const RegisterOperand& wanted, std::string_view listing,
                                        InstructionSet set, const std::stop_token& stop) {
    const std::string file = wanted.file.toStdString();
    std::vector<RegisterOperand> accesses;
    for (int number = 0; const std::string_view line : splitLines(listing)) {
        if (stop.stop_requested())
            break;
        for (RegisterOperand& operand :
             contains(line, file) ? registersIn(line, set) : std::vector<RegisterOperand>()) {
            operand.line = number;
            if (operand.overlaps(wanted))
                accesses.push_back(std::move(operand));
        }
        ++number;
    }
    return accesses;
}

} // namespace irscope
