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
        R"(\A(ST|RED(?!UX)|BRA|BRX|JMP|CALL|RET|BAR|WARPSYNC|NANOSLEEP|LDGSTS|SUST))");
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

/// In registers of 32 bits. The listing names only the first of a group, and the opcode tells its size.
/// `position` counts the operands that are no predicates.
int widthOfSass(const QString& opcode, qsizetype position) {
    struct Widths {
        QRegularExpression opcode;
        std::array<int, 4> ofOperands;
    };
    static const std::vector<Widths> table{
        {QRegularExpression(R"(\.128\b|\ALDSM.*\.4\z)"), {4, 4, 4, 4}},
        {QRegularExpression(R"(\AU?IMAD\.(WIDE|HI))"), {2, 1, 1, 2}},
        {QRegularExpression(
             R"(\A(F2F\.F64\.F(32|16)|I2F\.F64(?!\.[SU]64)|F2I\.[SU]64(?!\.F64)|CS2R(?!\.32)))"),
         {2, 1, 1, 1}},
        {QRegularExpression(R"(\A(F2F\.F(32|16)\.F64|F2I(\.U32)?\.F64|I2F\.[SU]64))"), {1, 2, 1, 1}},
        {QRegularExpression(R"(\.64\b|\AD(ADD|MUL|FMA|SETP)|\A(F2I|I2F|FRND).*64|\ALDSM.*\.2\z)"),
         {2, 2, 2, 2}},
        {QRegularExpression(R"(\A[HI]MMA\.(16816\.F32|1688\.F32\.TF32|16832))"), {4, 4, 2, 4}},
        {QRegularExpression(R"(\AHMMA\.16816)"), {2, 4, 2, 2}},
        {QRegularExpression(R"(\AHMMA\.1688\.F32)"), {4, 2, 1, 4}}};
    const auto found =
        std::ranges::find_if(table, [&](const Widths& each) { return opcode.contains(each.opcode); });
    if (found == table.end() || (position == 0 && opcode.contains("IMAD.HI")))
        return 1;
    return found->ofOperands.at(std::min<qsizetype>(position, 3));
}

class SassDialect final : public AssemblyDialect {
public:
    SassDialect() : AssemblyDialect("sass", "SASS", "//") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        static const QRegularExpression pattern(R"((?<![\w.$])(U?[RP])(\d{1,3})\b(\.64)?)");
        static const QRegularExpression predicateOperand(R"(\bU?P[\dT],)");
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
            const bool isPredicate = match.captured(1).endsWith(u'P');
            const int width = match.hasCaptured(3) || before.endsWith("desc[") ? 2
                              : isPredicate || isAddress
                                  ? 1
                                  : widthOfSass(opcode, before.count(u',') - before.count(predicateOperand));
            found.push_back({.span = spanOf(match, 0),
                             .file = match.captured(1),
                             .begin = first,
                             .end = first + width,
                             .reads = !writes,
                             .writes = writes,
                             .isPredicated = !parts.prefix.empty(),
                             .registerClass = isPredicate                ? RegisterClass::Uncounted
                                              : match.captured(1) == "R" ? RegisterClass::Vector
                                                                         : RegisterClass::Scalar});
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
