#include "core/engines/mesa/Blocks.h"

#include "core/engines/Structure.h"
#include "core/ir/Dialects.h"
#include "core/ir/assembly/Assembly.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::mesa {
namespace {

using protocol::Block;
using TextLines = std::vector<std::string_view>;

void link(std::vector<Block>& blocks, std::size_t from, std::size_t to) {
    if (from < blocks.size() && to < blocks.size() && std::ranges::count(blocks[from].successors, to) == 0)
        blocks[from].successors.push_back(static_cast<std::uint32_t>(to));
}

/// ACO lists a block's predecessors under its label. The linear ones are those of the wave.
void linkByPredecessors(std::vector<Block>& blocks, const TextLines& lines) {
    static const QRegularExpression label(R"(BB(\d+))");
    for (std::size_t block = 0; block < blocks.size(); ++block)
        if (const std::size_t comment = blocks[block].firstLine + 1; comment < lines.size())
            for (const QRegularExpressionMatch& match :
                 label.globalMatch(toQString(textAfter(lines[comment], "linear preds:"))))
                link(blocks, match.captured(1).toUInt(), block);
}

/// Intel's control flow nests, and has no labels.
class NestedBlocks {
public:
    NestedBlocks(const TextLines& lines, const Dialect& dialect) {
        for (std::uint32_t line = 0; line < lines.size(); ++line) {
            const std::string_view opcode = dialect.opcodeIn(lines[line], dialect.tokensOf(lines[line]));
            if (blocks.empty() || startsAnew_ || opcode == "endif" || opcode == "do")
                start(line, opcode);
            ++blocks.back().lineCount;
            end(opcode, trimmed(lines[line]).starts_with('('));
        }
    }

    std::vector<Block> blocks;

private:
    struct Nest {
        bool isLoop = false;
        std::size_t head = 0;
        std::vector<std::size_t> exits; ///< the blocks that jump to its end
    };

    void start(std::uint32_t line, std::string_view opcode) {
        blocks.push_back({.firstLine = line});
        if (opcode == "endif" && !nests_.empty()) {
            std::ranges::copy(nests_.back().exits, std::back_inserter(incoming_));
            nests_.pop_back();
        }
        if (!startsAnew_ && blocks.size() > 1)
            incoming_.push_back(blocks.size() - 2);
        for (const std::size_t from : std::exchange(incoming_, {}))
            link(blocks, from, blocks.size() - 1);
        if (opcode == "do")
            nests_.push_back({.isLoop = true, .head = blocks.size() - 1});
    }

    void end(std::string_view opcode, bool isPredicated) {
        const std::size_t block = blocks.size() - 1;
        const auto loop = std::ranges::find(nests_.rbegin(), nests_.rend(), true, &Nest::isLoop);
        startsAnew_ =
            opcode == "if" || (!nests_.empty() && isAmong(opcode, {"else", "while", "break", "cont"}));
        if (startsAnew_ && (isPredicated || opcode == "if"))
            incoming_.push_back(block);
        if (opcode == "if") {
            nests_.push_back({.exits = {block}});
        } else if (opcode == "else" && startsAnew_) {
            incoming_ = std::exchange(nests_.back().exits, {block});
        } else if (opcode == "break" && loop != nests_.rend()) {
            loop->exits.push_back(block);
        } else if (startsAnew_ && loop != nests_.rend()) {
            link(blocks, block, loop->head);
            if (opcode == "while") {
                std::ranges::copy(loop->exits, std::back_inserter(incoming_));
                nests_.pop_back();
            }
        }
    }

    std::vector<Nest> nests_;
    std::vector<std::size_t> incoming_; ///< the blocks that lead to the next one
    bool startsAnew_ = false;
};

/// A block of assembly runs from one label to the next, and on into that unless it ends in a plain jump.
std::vector<Block> blocksOfAssembly(const TextLines& lines) {
    std::vector<Block> blocks;
    std::map<std::string_view, std::size_t> labelled;
    for (std::uint32_t line = 0; line < lines.size(); ++line) {
        if (blocks.empty() || lines[line].ends_with(':'))
            blocks.push_back({.firstLine = line});
        if (lines[line].ends_with(':'))
            labelled[lines[line].substr(0, lines[line].size() - 1)] = blocks.size() - 1;
        ++blocks.back().lineCount;
    }
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        InstructionParts parts;
        for (const std::string_view line :
             std::span(lines).subspan(blocks[block].firstLine, blocks[block].lineCount)) {
            parts = partsOf(line);
            for (const Token& token :
                 parts.opcode == "endif" ? Tokens() : plainText().tokensOf(parts.operands))
                if (const auto target = labelled.find(token.in(parts.operands)); target != labelled.end())
                    link(blocks, block, target->second);
        }
        if (!isAmong(parts.opcode, {"s_branch", "s_endpgm", "else"}))
            link(blocks, block, block + 1);
    }
    return blocks;
}

} // namespace

void readBlocks(protocol::Change& change) {
    const Dialect& dialect = dialectNamed(toQString(change.dialect));
    const TextLines lines = splitLines(change.text);
    if (dialect.traits().isAssembly || change.dialect == "brw")
        importing::setBlocks(change, dialect.traits().isAssembly ? blocksOfAssembly(lines)
                                                                 : NestedBlocks(lines, dialect).blocks);
    else
        importing::readStructure(change);
    // NIR declares its variables ahead of its first block.
    if (change.dialect == "nir" && change.layout && !change.layout->blocks.empty() &&
        change.layout->blocks.front().successors.empty())
        link(change.layout->blocks, 0, 1);
    if (change.dialect == "aco" && change.layout)
        linkByPredecessors(change.layout->blocks, lines);
}

} // namespace irscope::mesa
