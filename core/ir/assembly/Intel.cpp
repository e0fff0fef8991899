// Intel's Xe ISA, whose operands each cover some bytes of a register file, and the two forms before it.
#include "core/ir/Dialects.h"
#include "core/ir/assembly/Assembly.h"
#include "core/ir/assembly/Matching.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

constexpr int kFlagRegisterBytes = 4;
constexpr int kSystolicRowBytes = 32;

/// Numbers are kept small enough for their products to fit, whatever a listing says.
int numberIn(const QRegularExpressionMatch& match, const char* group) {
    return std::min(match.captured(group).toInt(), 1 << 12);
}

int bytesOfType(const QString& type) {
    return type.endsWith(u'q') || type == "df"                                 ? 8
           : type.endsWith(u'd') || type == "f" || type == "tf32"              ? 4
           : type.endsWith(u'b') || type.endsWith(u'8') || type.endsWith(u'4') ? 1
                                                                               : 2;
}

/// From the first element of a region to its last. A region is `<H>`, `<V;H>` or `<V;W,H>`.
int elementsOfRegion(const QString& region, int lanes) {
    static const QRegularExpression separator("[;,]");
    QList<int> numbers;
    for (const QString& number : region.split(separator))
        numbers << std::clamp(number.toInt(), 0, 64);
    if (numbers.size() < 3)
        return (lanes - 1) * (numbers.back() != 0 ? numbers.back() : numbers.front()) + 1;
    const int width = std::clamp(numbers[1], 1, lanes);
    return (lanes / width - 1) * numbers[0] + (width - 1) * numbers[2] + 1;
}

/// How many registers the operands of a message or of a systolic instruction cover, which have no regions.
std::array<int, 4> lengthsOf(const QString& line, std::string_view opcode, int registerBytes) {
    static const QRegularExpression message(R"(wr:(?<first>\d+)h?(?:\+(?<second>\d+))?, rd:(?<result>\d+))");
    static const QRegularExpression systolic(R"(^dpasw?\.(?<depth>\d+)x(?<rows>\d+))");
    if (const auto match = systolic.match(toQString(opcode)); match.hasMatch()) {
        const int rows = numberIn(match, "rows");
        return {rows, rows, numberIn(match, "depth"), rows * kSystolicRowBytes / registerBytes};
    }
    const QRegularExpressionMatch match = message.match(line);
    return {numberIn(match, "result"), numberIn(match, "first"), numberIn(match, "second"), 1};
}

void measure(RegisterOperand& operand, const QRegularExpressionMatch& match, int lanes, int length,
             int registerBytes) {
    const int typeBytes = bytesOfType(match.captured("type"));
    const bool isFlag = operand.file == "f";
    const int size = isFlag ? kFlagRegisterBytes : registerBytes;
    operand.begin = numberIn(match, "number") * size;
    if (match.hasCaptured("region") && (isFlag || operand.file == "r")) {
        operand.begin += numberIn(match, "part") * (isFlag ? 2 : typeBytes);
        operand.end = operand.begin + elementsOfRegion(match.captured("region"), lanes) * typeBytes;
    } else if (isFlag) {
        operand.begin += numberIn(match, "part") * 2;
        operand.end = operand.begin + (lanes > 16 ? 4 : 2);
    } else {
        const int registers = match.hasCaptured("length") ? numberIn(match, "length") : length;
        operand.end = operand.begin + (operand.file == "r" ? std::max(registers, 1) : 1) * size;
    }
}

/// `registerBytes` is the size of a general register.
std::vector<RegisterOperand> xeRegistersIn(std::string_view line, int registerBytes) {
    static const QRegularExpression operandPattern(
        R"((?<![\w.:$@])(?:null|(?<name>(?<file>r|acc|f|a|cr|sr|ce|tm|s)(?<number>\d+)(?:\.(?<part>\d+))?))(?!\w))"
        R"((?:<(?<region>[\d;,]+)>)?(?::(?<length>\d+))?(?::(?<type>[a-z]\w*))?)");
    static const QRegularExpression lanesPattern(R"(\((?<lanes>\d+)\|M\d+\))");
    static const QRegularExpression withoutResult(R"(^(jmpi|ret|brc|brd|sync|wait|store))");
    const InstructionParts parts = partsOf(line);
    if (parts.opcode.empty())
        return {};
    const QString text = asLatin1(line);
    const qsizetype operandsBegin = parts.opcode.data() + parts.opcode.size() - line.data();
    const QString code = text.left(operandsBegin + static_cast<qsizetype>(parts.operands.size()));
    const int lanes = std::clamp(numberIn(lanesPattern.match(code), "lanes"), 1, 32);
    const std::array<int, 4> lengths = lengthsOf(text, parts.opcode, registerBytes);

    std::vector<RegisterOperand> operands;
    std::size_t position = toQString(parts.opcode).contains(withoutResult) ? 1 : 0;
    for (const QRegularExpressionMatch& match : operandPattern.globalMatch(code)) {
        const qsizetype start = match.capturedStart();
        const bool isPredicate = start < operandsBegin;
        const bool isCondition = !isPredicate && match.captured("file") == "f" &&
                                 !match.hasCaptured("type") && code[start - 1] == u')';
        // In `r[a0.0]` it is not known which register is meant; the address is read.
        const bool isAddress = !isPredicate && code[start - 1] == u'[';
        const std::size_t own = isPredicate || isCondition ? lengths.size() : position++;
        // `sel` compares without setting the flag that it names.
        if (!match.hasCaptured("name") || (isCondition && parts.opcode.ends_with("sel")))
            continue;
        const bool writes = isCondition || (own == 0 && !isAddress);
        RegisterOperand operand{.span = {.begin = static_cast<std::uint32_t>(start),
                                         .end = static_cast<std::uint32_t>(match.capturedEnd("name"))},
                                .file = match.captured("file"),
                                .reads = !writes,
                                .writes = writes,
                                .isPredicated = contains(parts.prefix, "f") && !parts.opcode.ends_with("sel"),
                                .registerClass = match.captured("file") == "r" ? RegisterClass::Vector
                                                                               : RegisterClass::Uncounted,
                                .unitBytes = 1};
        measure(operand, match, lanes, own < lengths.size() ? lengths.at(own) : 1, registerBytes);
        operands.push_back(std::move(operand));
    }
    return operands;
}

class XeDialect final : public AssemblyDialect {
public:
    XeDialect(QString id, int registerBytes)
        : AssemblyDialect(std::move(id), "Xe ISA", "//"), registerBytes_(registerBytes) {}

    /// Registers have 64 bytes on Xe-HPC, and from Xe2 on.
    const Dialect& variantFor(std::string_view text) const override {
        static const QRegularExpression wide("PVC|HPC|XE_?[2-9]|BMG|LNL|PTL",
                                             QRegularExpression::CaseInsensitiveOption);
        const std::string_view platform = textAfter(text, "//.platform ");
        return toQString(platform.substr(0, platform.find('\n'))).contains(wide) ? dialectNamed("xe-wide")
                                                                                 : *this;
    }

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        return xeRegistersIn(line, registerBytes_);
    }

    int registerBytes() const override { return registerBytes_; }

    bool endsThread(std::string_view operands) const override { return contains(operands, "EOT"); }

private:
    int registerBytes_;
};

/// The same machine code as Mesa spells it: `add(16) g4<1>F g2.1<8,8,1>F`.
class GenDialect final : public AssemblyDialect {
public:
    GenDialect() : AssemblyDialect("gen", "Intel assembly", "//") {}

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        static const QRegularExpression operandPattern(
            R"((?<![\w.])(?:null|(?<name>(?<file>g|acc|a)(?<number>\d+)(?:\.(?<part>\d+))?))(?:<(?<region>[\d,]+)>)?(?:\.[xyzw]+)?(?<type>[A-Z]+))");
        static const QRegularExpression lanesPattern(R"(\w\((?<lanes>\d+)\))");
        static const std::array lengthPatterns{
            QRegularExpression(R"((?:dst_len =|rlen) (?<length>\d+))"),
            QRegularExpression(R"((?:src0_len =| mlen) (?<length>\d+))"),
            QRegularExpression(R"((?:src1_len =|ex_mlen) (?<length>\d+))")};
        const InstructionParts parts = partsOf(line);
        const QString text = parts.opcode.empty() ? QString() : asLatin1(line);
        const int lanes = std::clamp(numberIn(lanesPattern.match(text), "lanes"), 1, 32);
        std::vector<RegisterOperand> operands;
        for (std::size_t position = 0;
             const QRegularExpressionMatch& match : operandPattern.globalMatch(text)) {
            const std::size_t own = position++;
            if (match.captured("file") != "g")
                continue;
            const int typeBytes = bytesOfType(match.captured("type").toLower());
            const int begin =
                numberIn(match, "number") * registerBytes() + numberIn(match, "part") * typeBytes;
            const int bytes = parts.opcode.starts_with("send") && own < lengthPatterns.size()
                                  ? numberIn(lengthPatterns.at(own).match(text), "length") * registerBytes()
                                  : elementsOfRegion(match.captured("region"), lanes) * typeBytes;
            operands.push_back({.span = {.begin = static_cast<std::uint32_t>(match.capturedStart("name")),
                                         .end = static_cast<std::uint32_t>(match.capturedEnd("name"))},
                                .file = "g",
                                .begin = begin,
                                .end = begin + std::max(bytes, 1),
                                .reads = own > 0,
                                .writes = own == 0,
                                .isPredicated = !parts.prefix.empty() && !parts.opcode.starts_with("sel"),
                                .registerClass = RegisterClass::Vector,
                                .unitBytes = 1});
        }
        return operands;
    }

    int registerBytes() const override { return 32; }
    bool endsThread(std::string_view operands) const override { return contains(operands, "EOT"); }
};

} // namespace

std::vector<std::unique_ptr<Dialect>> makeIntelDialects() {
    std::vector<std::unique_ptr<Dialect>> dialects;
    dialects.push_back(std::make_unique<XeDialect>("xe", 32));
    dialects.push_back(std::make_unique<XeDialect>("xe-wide", 64));
    dialects.push_back(
        std::make_unique<AssemblyDialect>("visa", "vISA", "//")); // it has variables, and no registers
    dialects.push_back(std::make_unique<AssemblyDialect>("g4", "G4 IR", "//", /*inheritsIds=*/true));
    dialects.push_back(std::make_unique<GenDialect>());
    return dialects;
}

} // namespace irscope
