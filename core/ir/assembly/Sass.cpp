// NVIDIA's machine code, as `nvdisasm` prints it.
#include "core/ir/assembly/Assembly.h"
#include "core/ir/assembly/Matching.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// How many of the first operands are written. Predicates right after the first are results too, as carries
/// are.
qsizetype resultsOfSass(const QString& opcode, const QString& operands) {
    static const QRegularExpression none(
        R"(\A(ST|RED|BRA|BRX|JMP|CALL|RET|BAR|WARPSYNC|NANOSLEEP|LDGSTS|SUST))");
    static const QRegularExpression two(R"(\A(SHFL|ATOM[GS]?\b.*|VOTEU?\b)|\AU?P?LOP3\b)");
    static const QRegularExpression predicate(R"(\A\s*U?P[\dT]\s*\z)");
    if (opcode.contains(none))
        return 0;
    const QStringList list = operands.split(u',');
    qsizetype results = list.front().contains(predicate) && opcode.contains(two) ? 2 : 1;
    while (results + 1 < list.size() && results < 3 && list[results].contains(predicate))
        ++results;
    return results;
}

/// In registers of 32 bits. The listing names only the first of a group, and a suffix on the opcode its size.
int widthOfSass(const QString& opcode, bool writes, bool isAddress) {
    static const QRegularExpression isDouble(R"(\AD(ADD|MUL|FMA|SETP))");
    if (isAddress)
        return 1;
    if (opcode.contains(".128"))
        return 4;
    return opcode.contains(".64") || opcode.contains(isDouble) ||
                   (writes && (opcode.contains(".WIDE") || opcode == "CS2R"))
               ? 2
               : 1;
}

class SassDialect final : public AssemblyDialect {
public:
    SassDialect() : AssemblyDialect("sass", "SASS", "//") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        static const QRegularExpression pattern(R"((?<![\w.$])(U?[RP])(\d{1,3})\b(\.64)?)");
        const InstructionParts parts = partsOf(line);
        if (parts.opcode.empty())
            return {};
        const qsizetype start = parts.operands.data() - line.data();
        const QString code = asLatin1(line.substr(0, start + parts.operands.size()));
        const QString opcode = asLatin1(parts.opcode);
        const qsizetype results = resultsOfSass(opcode, code.sliced(start));
        std::vector<RegisterOperand> found;
        for (const QRegularExpressionMatch& match : pattern.globalMatch(code)) {
            const QString before = code.first(match.capturedStart());
            const bool isAddress = before.count(u'[') > before.count(u']');
            const bool writes = match.capturedStart() > start && before.count(u',') < results && !isAddress;
            const int first = match.captured(2).toInt();
            const int width = match.captured(1).endsWith(u'P') ? 1
                              : match.hasCaptured(3)           ? 2
                                                               : widthOfSass(opcode, writes, isAddress);
            found.push_back({.span = spanOf(match, 0),
                             .file = match.captured(1),
                             .begin = first,
                             .end = first + width,
                             .reads = !writes,
                             .writes = writes});
        }
        return found;
    }

protected:
    Style styleOfWord(Styling& at) const override {
        static const QRegularExpression isRegister(R"(\AU?[RP](\d+|Z|T)\b)");
        return asLatin1(at.word()).contains(isRegister) ? Style::Value : AssemblyDialect::styleOfWord(at);
    }
};

} // namespace

std::unique_ptr<Dialect> makeSassDialect() {
    return std::make_unique<SassDialect>();
}

} // namespace irscope
