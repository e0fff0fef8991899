#include "core/assembly/EmittedCode.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <array>
#include <charconv>
#include <ranges>

namespace irscope {
namespace {

/// Takes the first word off the text. An execution size such as `(M1, 16)` is two of them.
std::string_view takeWord(std::string_view& text) {
    text = trimmed(text);
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    return word;
}

/// "V0131" of `(-)V0131(2,0)<1>` or `flat[V0131]:a64`, "P1" of `P1`, and "0xc" of `0xc:d`; else nothing.
std::string_view nameIn(std::string_view operand) {
    operand = operand.starts_with("0x")
                  ? operand
                  : operand.substr(std::min(operand.find_first_of("VP"), operand.size()));
    operand = operand.substr(0, operand.find_first_of("(.:]+<"));
    return operand.size() > 1 &&
                   (operand[1] == 'x' || std::isdigit(static_cast<unsigned char>(operand[1])) != 0)
               ? operand
               : "";
}

bool namesDestinationLast(std::string_view opcode) {
    return std::ranges::any_of(std::array{"gather", "oword_ld", "block_ld", "dword_atomic"},
                               [&](const char* word) { return contains(opcode, word); });
}

/// Reads each `[ value, %block ]`.
std::map<std::string_view, std::string_view> incomingOf(std::string_view phi) {
    std::map<std::string_view, std::string_view> incoming;
    for (phi = textAfter(phi, "[ "); !phi.empty(); phi = textAfter(phi, "[ ")) {
        const std::string_view pair = phi.substr(0, phi.find(" ]"));
        if (const std::size_t comma = pair.rfind(", %"); comma != std::string_view::npos)
            incoming[pair.substr(comma + 3)] = pair.substr(0, comma);
    }
    return incoming;
}

} // namespace

EmittedCode::EmittedCode(std::string_view visaText, std::string_view markedIr) {
    readVisa(visaText);
    readIr(markedIr);
    const std::map<int, std::size_t> marks = std::exchange(irById_, {});
    int firstOfBlock = 0;
    for (const auto& [id, instruction] : visa) {
        firstOfBlock = instruction.followsLabel ? id : firstOfBlock;
        const auto later = marks.upper_bound(id);
        if (later == marks.begin() || std::prev(later)->first < firstOfBlock)
            continue;
        irById_[id] = std::prev(later)->second;
    }
}

const EmittedCode::IrInstruction* EmittedCode::markedFor(int id) const {
    const auto found = irById_.find(id);
    return found != irById_.end() ? &ir[found->second] : nullptr;
}

void EmittedCode::readVisa(std::string_view text) {
    std::map<std::string_view, std::string_view> aliases;
    bool followsLabel = false;
    for (int number = -1; std::string_view line : splitLines(text)) {
        ++number;
        if (line.starts_with(".decl ") && contains(line, "alias=<")) {
            const std::string_view target = textAfter(line, "alias=<");
            const std::string_view root = target.substr(0, target.find(','));
            line.remove_prefix(line.find(' '));
            aliases[takeWord(line)] = aliases.contains(root) ? aliases[root] : root;
            continue;
        }
        const int id = numberAfter(line, "/// $");
        followsLabel |= !line.starts_with(' ') && trimmed(line).ends_with(':');
        if (id < 0)
            continue;
        VisaInstruction& instruction =
            visa[id] = {.line = number, .followsLabel = std::exchange(followsLabel, false)};
        line = line.substr(0, line.find("///"));
        instruction.opcode = takeWord(line);
        if (instruction.opcode.starts_with('(')) // a predicate
            instruction.opcode = takeWord(line);
        std::vector<std::string_view>& operands = instruction.sources;
        while (!line.empty())
            if (const std::string_view name = nameIn(takeWord(line)); !name.empty())
                operands.push_back(aliases.contains(name) ? aliases[name] : name);
        const auto isVariable = [](std::string_view name) { return !name.starts_with("0x"); };
        const auto destination = namesDestinationLast(instruction.opcode) && !operands.empty()
                                     ? operands.end() - 1
                                     : std::ranges::find_if(operands, isVariable);
        if (destination != operands.end()) {
            instruction.destination = *destination;
            operands.erase(destination);
        }
    }
}

void EmittedCode::readIr(std::string_view text) {
    std::string_view block;
    for (int number = -1; const std::string_view line : splitLines(text)) {
        ++number;
        const std::vector<Token> tokens = llvmIr().tokensOf(line);
        if (!tokens.empty() && tokens.front().kind == TokenKind::Label)
            block = tokens.front().in(line);
        if (!line.starts_with("  ") || tokens.empty())
            continue;
        const bool hasResult = tokens.size() > 2 && tokens[1].in(line) == "=";
        IrInstruction& instruction =
            ir.emplace_back(IrInstruction{.line = number,
                                          .firstId = numberAfter(line, "; visa id: "),
                                          .block = block,
                                          .result = hasResult ? tokens[0].in(line).substr(1) : "",
                                          .opcode = tokens[hasResult ? 2 : 0].in(line)});
        for (const Token& token : tokens | std::views::drop(hasResult ? 1 : 0))
            if (token.kind == TokenKind::Local)
                instruction.operands.push_back(token.in(line).substr(1));
        if (instruction.opcode == "phi")
            instruction.incoming = incomingOf(line);
        else if (instruction.firstId >= 0)
            irById_[instruction.firstId] = ir.size() - 1;
    }
}

int numberAfter(std::string_view line, std::string_view mark) {
    const std::size_t at = line.rfind(mark);
    int number = -1;
    if (at != std::string_view::npos)
        std::from_chars(line.data() + at + mark.size(), line.data() + line.size(), number);
    return number;
}

} // namespace irscope
