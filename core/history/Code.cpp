#include "core/history/Code.h"

#include "core/diff/Instructions.h"
#include "core/diff/LineMatcher.h"
#include "core/support/Text.h"

#include <algorithm>

namespace irscope::history {
namespace {

constexpr Id kFirstArgument = 0xffff'ffff;
constexpr Id kMaxArguments = 1 << 16;

/// Drops the comment and the debug location, and returns the latter.
std::string_view trimEnd(std::string_view line, std::vector<Token>& tokens) {
    if (!tokens.empty() && tokens.back().kind == TokenKind::Comment)
        tokens.pop_back();
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
        if (tokens[index].in(line) != "!dbg" && tokens[index].in(line) != "debug-location")
            continue;
        const std::string_view location = tokens[index + 1].in(line);
        const auto at = tokens.begin() + static_cast<std::ptrdiff_t>(index);
        tokens.erase(tokens[index - 1].in(line) == "," ? at - 1 : at, at + 2);
        return location;
    }
    return {};
}

} // namespace

Result<Code::Ptr> Code::load(const Trace& trace, const Change& version) {
    const Part& part = trace.timeline().parts()[version.part];
    auto code = std::make_shared<Code>();
    code->function_ = part.name;
    code->step_ = version.step;
    code->dialect_ = part.kind == PartKind::MachineFunction ? Dialect::Mir : Dialect::Ir;
    code->text_ = TRY(trace.text(version));
    code->lines_ = splitLines(code->text_);
    code->layout_ = TRY(trace.layout(version));
    code->layout_.lineIds.resize(code->lines_.size());
    return code;
}

std::vector<int> Code::instructions() const {
    std::vector<int> found;
    for (int line = 0; line < lineCount(); ++line)
        if (isInstruction(line))
            found.push_back(line);
    return found;
}

int Code::lineOf(Id id) const {
    if (lineById_.empty()) {
        lineById_.reserve(lines_.size());
        for (int line = 0; line < lineCount(); ++line)
            lineById_.emplace(idOf(line), line);
    }
    const auto found = lineById_.find(id);
    return id != 0 && found != lineById_.end() ? found->second : kNone;
}

Id Code::blockOf(int line) const {
    const auto next = std::ranges::upper_bound(layout_.blocks, static_cast<std::uint32_t>(line), {},
                                               &protocol::Block::firstLine);
    if (next == layout_.blocks.begin())
        return 0;
    // An entry block may have no label. A function has only one, so it needs no id.
    const auto first = static_cast<int>(std::prev(next)->firstLine);
    return std::prev(next) == layout_.blocks.begin() || first >= lineCount() ? 0 : idOf(first);
}

void Code::indexNames() const {
    idByName_.reserve(lines_.size());
    idByName_.emplace("", 0);
    std::vector<Token> tokens;
    for (int line = 0; line < lineCount(); ++line) {
        const std::string_view text = trimmed(lines_[line]);
        if (text.starts_with("define ")) {
            tokenize(text, dialect_, tokens);
            Id next = kFirstArgument;
            for (std::size_t index = 0; index + 1 < tokens.size(); ++index)
                if (const std::string_view after = tokens[index + 1].in(text);
                    tokens[index].kind == TokenKind::Local && (after == "," || after == ")"))
                    idByName_.emplace(tokens[index].in(text).substr(1), next--);
        } else if (idOf(line) != 0 && !isInstruction(line)) {
            idByName_.emplace(text.substr(0, text.find_first_of(isMachineCode() ? ": " : ":")), idOf(line));
        } else if (const std::size_t start = text.find('%'), end = text.find(" = ");
                   idOf(line) != 0 && start < end && end != std::string_view::npos) {
            const std::size_t stop = isMachineCode() ? text.find_first_of(":. ,", start) : end;
            idByName_.emplace(text.substr(start + 1, stop - start - 1), idOf(line));
        }
    }
}

const Reading& Code::read(int line) const {
    const auto [entry, isNew] = readings_.try_emplace(line);
    Reading& reading = entry->second;
    if (!isNew)
        return reading;
    if (idByName_.empty())
        indexNames();

    const std::string_view text = lines_[line];
    std::vector<Token> tokens = tokensOf(text, dialect_);
    reading.location = trimEnd(text, tokens);
    const std::size_t assignment = text.find(" = ");
    reading.opcode = opcodeIn(text, tokens, dialect_);
    for (const Token& token : tokens) {
        const std::string_view word = token.in(text);
        const bool isLeft = assignment != std::string_view::npos && token.begin < assignment;
        if (isMachineCode() && isLivenessFlag(word))
            continue;
        const auto known = token.kind == TokenKind::Local ? idByName_.find(word.substr(1)) : idByName_.end();
        const bool isName = known != idByName_.end() || token.kind == TokenKind::Register ||
                            (token.kind == TokenKind::Local && isMachineCode());
        if (isName && isLeft && reading.result.empty())
            reading.result = word;
        else if (const Id id = known != idByName_.end() ? known->second : 0; isName)
            reading.operands.push_back({.name = word, .id = id > kFirstArgument - kMaxArguments ? 0 : id});
        // Registers keep their names, but for the renaming that is a register allocator's whole work.
        const bool goesById = known != idByName_.end() && (!isMachineCode() || word.starts_with("%bb."));
        reading.meaning = combine(reading.meaning, !goesById ? hashOfText(word) : isLeft ? 0 : known->second);
        if (token.kind != TokenKind::Metadata && token.kind != TokenKind::Group &&
            token.kind != TokenKind::Punctuation)
            reading.shape = combine(reading.shape, isName ? 0 : hashOfText(word));
    }
    return reading;
}

bool saysTheSame(const Code& before, int oldLine, const Code& after, int line) {
    return before.textOf(oldLine) == after.textOf(line) ||
           before.read(oldLine).meaning == after.read(line).meaning;
}

bool hasMoved(const Code& before, const Code& after, Id id) {
    const std::array<const Code*, 2> codes{&before, &after};
    const std::array blocks{before.blockOf(before.lineOf(id)), after.blockOf(after.lineOf(id))};
    // Where blocks are joined or split, their instructions stay where they are.
    if (blocks[0] != blocks[1])
        return (blocks[0] == 0 || after.lineOf(blocks[0]) != kNone) &&
               (blocks[1] == 0 || before.lineOf(blocks[1]) != kNone);

    std::array<std::vector<Hash>, 2> orders;
    for (const int side : {0, 1}) {
        const Code& code = *codes[side];
        int line = code.lineOf(id);
        while (line > 0 && code.blockOf(line - 1) == blocks[side])
            --line;
        for (; line < code.lineCount() && code.blockOf(line) == blocks[side]; ++line)
            if (code.isInstruction(line) && codes[1 - side]->lineOf(code.idOf(line)) != kNone)
                orders[side].push_back(code.idOf(line));
    }
    return orders[0] != orders[1] &&
           std::ranges::none_of(matchInOrder(orders[0], orders[1]),
                                [&](Match match) { return orders[0][match.before] == id; });
}

} // namespace irscope::history
