#include "core/ir/llvm/MirRegisters.h"

#include "core/support/Text.h"

#include <charconv>

namespace irscope {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr int kMostUnits = 1 << 12;

/// The number at the first digit; 0 if there is none.
int firstNumberIn(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of(kDigits), text.size()));
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::min(number, kMostUnits);
}

/// Covers the run that a name such as `vgpr4_vgpr5` or `sub2_sub3` lists.
void coverRun(RegisterOperand& operand, std::string_view name, std::string_view stem) {
    operand.begin = firstNumberIn(name);
    operand.end = std::max(firstNumberIn(name.substr(name.rfind(stem))), operand.begin) + 1;
}

/// `$vgpr4_vgpr5`
void readPhysical(RegisterOperand& operand, std::string_view name) {
    if (name.size() < 6 || name.substr(2, 3) != "gpr")
        return;
    static const std::array<QString, 3> files{"$vgpr", "$sgpr", "$agpr"};
    const std::size_t index = std::string_view("vsa").find(name[1]);
    if (index == std::string_view::npos)
        return;
    operand.file = files.at(index);
    operand.registerClass = static_cast<RegisterClass>(index);
    coverRun(operand, name, "gpr");
}

/// `%5.sub2_sub3:vreg_128`
void readVirtual(RegisterOperand& operand, std::string_view name) {
    const std::string_view className = textAfter(name, ":");
    const int bits = firstNumberIn(className);
    const bool isLaneMask = className == "vreg_1";
    if (bits <= 1 && !isLaneMask)
        return;
    const std::string_view value = name.substr(0, name.find(':'));
    operand.file = QString::fromLatin1(value.substr(0, value.find('.')));
    operand.isVirtual = true;
    operand.registerClass =
        isLaneMask || className[0] == 's' || contains(className, "sgpr") ? RegisterClass::Scalar
        : className[0] == 'a' && !className.starts_with("av_")           ? RegisterClass::Accumulation
                                                                         : RegisterClass::Vector;
    operand.end = isLaneMask ? 2 : (bits + 31) / 32;
    if (const std::string_view part = textAfter(value, "."); part.starts_with("sub"))
        coverRun(operand, part, "sub");
    else if (!part.empty())
        operand.end = 1;
}

} // namespace

std::vector<RegisterOperand> registersInMir(std::string_view line) {
    line = line.substr(0, line.find(" :: "));
    const std::size_t resultsEnd = line.find(" = ");
    const bool isPhi = contains(line, "PHI ");
    std::vector<RegisterOperand> found;
    for (std::size_t start = 0, end = 0; (start = line.find_first_of("%$", end)) != std::string_view::npos;) {
        const std::string_view flags = line.substr(end, start - end);
        end = std::min(line.find_first_of(" ,()", start), line.size());
        const std::string_view name = line.substr(start, end - start);
        if (isPhi && name.starts_with("%bb.") && !found.empty() && found.back().reads &&
            found.back().fromBlock.empty())
            found.back().fromBlock = name.substr(1);

        const bool writes = (resultsEnd != std::string_view::npos && start < resultsEnd) ||
                            contains(flags, "-def ") || contains(flags, " def ");
        RegisterOperand operand{
            .span = {.begin = static_cast<std::uint32_t>(start), .end = static_cast<std::uint32_t>(end)},
            .reads = !writes,
            .writes = writes,
            .isPredicated = contains(name, "lo16") || contains(name, "hi16")};
        (name[0] == '$' ? readPhysical : readVirtual)(operand, name);
        if (operand.registerClass != RegisterClass::Uncounted && (writes || !contains(flags, "undef ")))
            found.push_back(std::move(operand));
    }
    return found;
}

} // namespace irscope
