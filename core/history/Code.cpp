#include "core/history/Code.h"

#include "core/diff/LineMatcher.h"
#include "core/support/Text.h"

#include <algorithm>

namespace irscope::history {
namespace {

constexpr Id kFirstArgument = 0xffff'ffff;
constexpr Id kMaxArguments = 1 << 16;

} // namespace

Result<Code::Ptr> Code::load(const Trace& trace, const Change& version) {
    const Part& part = trace.timeline().parts()[version.part];
    auto code = std::make_shared<Code>();
    code->function_ = part.name;
    code->step_ = version.step;
    code->part_ = version.part;
    code->isLowered_ = part.kind == PartKind::MachineFunction;
    code->dialect_ = part.dialect;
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
        if (dialect_->startsFunction(lines_[line])) {
            dialect_->tokenize(text, tokens);
            Id next = kFirstArgument;
            for (std::size_t index = 0; index + 1 < tokens.size(); ++index)
                if (const std::string_view after = tokens[index + 1].in(text);
                    tokens[index].kind == TokenKind::Local && (after == "," || after == ")"))
                    idByName_.emplace(tokens[index].in(text).substr(1), next--);
        } else if (idOf(line) != 0 && !isInstruction(line)) {
            idByName_.emplace(dialect_->labelIn(text), idOf(line));
        } else if (const std::string_view result = dialect_->resultIn(text);
                   idOf(line) != 0 && !result.empty()) {
            idByName_.emplace(result.substr(1), idOf(line));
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
    std::vector<Token> tokens = dialect_->tokensOf(text);
    reading.location = dialect_->takeLocation(text, tokens);
    const std::size_t assignment = text.find(" = ");
    reading.opcode = dialect_->opcodeIn(text, tokens);
    const bool hasRegisters = dialect_->traits().hasRegisters;
    for (const Token& token : tokens) {
        const std::string_view word = token.in(text);
        const bool isLeft = assignment != std::string_view::npos && token.begin < assignment;
        if (dialect_->isBookkeeping(word))
            continue;
        const auto known = token.kind == TokenKind::Local ? idByName_.find(word.substr(1)) : idByName_.end();
        const bool isName = known != idByName_.end() || token.kind == TokenKind::Register ||
                            (token.kind == TokenKind::Local && hasRegisters);
        if (isName && isLeft && reading.result.empty())
            reading.result = word;
        else if (const Id id = known != idByName_.end() ? known->second : 0; isName)
            reading.operands.push_back({.name = word, .id = id > kFirstArgument - kMaxArguments ? 0 : id});
        // Registers keep their names, but for the renaming that is a register allocator's whole work.
        const bool goesById = known != idByName_.end() && (!hasRegisters || word.starts_with("%bb."));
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
