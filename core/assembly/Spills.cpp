#include "core/assembly/Spills.h"

#include "core/assembly/EmittedCode.h"
#include "core/assembly/Statistics.h"
#include "core/support/Text.h"

#include <QRegularExpression>

#include <array>
#include <bitset>
#include <set>
#include <span>

namespace irscope {
namespace {

using LineSpan = std::span<const std::string_view>;

/// AMD's vector registers, and after them its accumulation registers.
constexpr std::size_t kRegistersOfAKind = 1024;
using Registers = std::bitset<2 * kRegistersOfAKind>;

/// v0 to v31 carry a function's arguments.
constexpr Registers kArguments(0xffffffff);

Registers registersIn(std::string_view instruction) {
    static const QRegularExpression pattern(R"(\b([va])(?:(\d+)\b|\[(\d+):(\d+)\]))");
    Registers registers;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(toQString(instruction))) {
        const std::size_t base = match.captured(1) == "a" ? kRegistersOfAKind : 0;
        const std::size_t last = match.captured(match.hasCaptured(2) ? 2 : 4).toUInt();
        for (std::size_t number = match.captured(match.hasCaptured(2) ? 2 : 3).toUInt();
             number <= last && number < kRegistersOfAKind; ++number)
            registers.set(base + number);
    }
    return registers;
}

bool isReturn(std::string_view instruction) {
    return instruction.starts_with("s_setpc_b64") || instruction.starts_with("s_set_pc_i64");
}

std::vector<bool> markedByComments(LineSpan lines) {
    std::vector<bool> spills;
    int leftInClause = 0;
    for (const std::string_view line : lines) {
        const std::string_view instruction = instructionIn(line);
        if (instruction.empty()) {
            spills.push_back(false);
            continue;
        }
        const std::string_view comment = line.substr(instruction.data() + instruction.size() - line.data());
        const bool saysSo = std::ranges::any_of(std::array{" spill", " Spill", " fill", " Reload"},
                                                [&](const char* word) { return contains(comment, word); });
        // AMD's "s_clause N" carries the comment for the N + 1 instructions after it.
        const bool opensClause = instruction.starts_with("s_clause ");
        spills.push_back(!opensClause && (saysSo || leftInClause > 0));
        leftInClause = opensClause && saysSo ? toQString(instruction).section(u' ', -1).toInt(nullptr, 0) + 1
                                             : std::max(leftInClause - 1, 0);
    }
    return spills;
}

/// IGC's saves have the vISA id of a call, or of the moves that set up and take down a function's frame.
void unmarkSavesOfIntel(LineSpan lines, std::vector<bool>& spills) {
    std::set<int> idsOfFrames;
    for (const std::string_view line : lines)
        if (contains(line, " vISA SP/FP ") || contains(line, " call (") || contains(line, " calla ("))
            idsOfFrames.insert(numberAfter(line, " $"));
    for (std::size_t line = 0; line < lines.size() && !idsOfFrames.empty(); ++line)
        if (contains(lines[line], " FP[") && idsOfFrames.contains(numberAfter(lines[line], " $")))
            spills[line] = false;
}

/// A save stores a register that the function has not touched yet, so the value is its caller's. It restores
/// that register with its last use before a return. `first` and `end` are the lines of one function of AMD's.
void unmarkSavesOfAmd(LineSpan lines, std::size_t first, std::size_t end, std::vector<bool>& spills) {
    const auto isAnywhere = [&](auto test) {
        return std::ranges::any_of(lines.subspan(first, end - first), test, instructionIn);
    };
    if (std::find(spills.begin() + first, spills.begin() + end, true) == spills.begin() + end ||
        !isAnywhere(isReturn) ||
        isAnywhere([](std::string_view instruction) { return instruction == "s_endpgm"; }))
        return;

    Registers touched;
    Registers saved;
    bool coversInactiveLanes = false; // which the caller keeps in any register, an argument's too
    for (std::size_t line = first; line < end; ++line) {
        const std::string_view instruction = instructionIn(lines[line]);
        const Registers own = registersIn(instruction);
        if (contains(instruction, "exec"))
            coversInactiveLanes = contains(instruction, "or_saveexec") || instruction.ends_with(", -1");
        if (spills[line] && (own & touched).none() && (coversInactiveLanes || (own & kArguments).none())) {
            spills[line] = false;
            saved |= own;
        }
        touched |= own;
    }

    bool endsInReturn = false;
    for (std::size_t line = end; line-- > first;) {
        const std::string_view instruction = instructionIn(lines[line]);
        if (isReturn(instruction))
            touched.reset();
        endsInReturn =
            isReturn(instruction) || (endsInReturn && !lines[line].starts_with(".LBB") &&
                                      !contains(instruction, "branch") && !contains(instruction, "swap"));
        const Registers own = endsInReturn ? registersIn(instruction) : Registers();
        if (own.any() && (own & ~saved).none() && (own & touched).none())
            spills[line] = false;
        touched |= own;
    }
}

} // namespace

std::vector<bool> spillLinesOf(std::string_view listing) {
    const std::vector<std::string_view> lines = splitLines(listing);
    std::vector<bool> spills = markedByComments(lines);
    for (std::size_t first = 0, line = 0; line <= lines.size(); ++line)
        if (line == lines.size() || contains(lines[line], "-- Begin function"))
            unmarkSavesOfAmd(lines, std::exchange(first, line), line, spills);
    unmarkSavesOfIntel(lines, spills);
    return spills;
}

} // namespace irscope
