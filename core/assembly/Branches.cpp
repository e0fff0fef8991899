#include "core/assembly/Branches.h"

#include "core/support/Text.h"

#include <QRegularExpression>

#include <set>

namespace irscope {
namespace {

using Labels = std::map<std::string, int, std::less<>>;

constexpr int kMaxBracketColumns = 4;

struct Block {
    int first = 0;
    int last = 0;
    std::vector<int> targets; ///< as lines
    bool fallsThrough = true;
    std::vector<int> successors;
    std::vector<int> predecessors;
    /// A depth-first search numbers each block when it enters it, and when it leaves it.
    int entered = -1;
    int left = std::numeric_limits<int>::max();
};

bool isOfName(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || contains("_.$%", {&character, 1});
}

std::string_view nameAt(std::string_view line, std::size_t column) {
    std::size_t begin = std::min(column, line.size());
    std::size_t end = begin;
    while (begin > 0 && isOfName(line[begin - 1]))
        --begin;
    while (end < line.size() && isOfName(line[end]))
        ++end;
    return line.substr(begin, end - begin);
}

/// Empty if the line defines none.
std::string_view labelIn(std::string_view line) {
    line = trimmed(line);
    const std::string_view name = nameAt(line, 0);
    const std::string_view rest = line.substr(name.size());
    return rest.starts_with(':') || rest.starts_with(" = OpLabel") ? name : "";
}

std::vector<int> targetsIn(std::string_view operands, const Labels& labels) {
    std::vector<int> targets;
    for (std::size_t column = 0; column < operands.size(); ++column) {
        const std::string_view name = isOfName(operands[column]) ? nameAt(operands, column) : "";
        if (const auto label = labels.find(name); label != labels.end())
            targets.push_back(label->second);
        column += name.size();
    }
    return targets;
}

/// Notes in the block where the instruction leads. False if it does not end a block.
bool readBranch(const InstructionParts& parts, const Dialect& dialect, const Labels& labels, Block& block) {
    static const QRegularExpression branch(
        R"(^(?:(s_branch|bra(?:\.uni)?|goto(?:\.b)?|jmpi?|else|OpBranch|OpBranchConditional|OpSwitch)"
        R"(|s_endpgm|s_setpc_b64|s_set_pc_i64|ret(?:\.uni)?|exit|OpReturn\w*|OpUnreachable|BRA|EXIT|RET\S*))"
        R"(|s_cbranch_\w+|BRA\.\S+|if|while|break|cont)$)");
    const bool endsThread = dialect.endsThread(parts.operands);
    const QRegularExpressionMatch match = branch.match(toQString(parts.opcode));
    if (!match.hasMatch() && !endsThread)
        return false;
    const bool isPredicated = !parts.prefix.empty() && parts.prefix != "(W)";
    block.fallsThrough = isPredicated || (!match.hasCaptured(1) && !endsThread);
    block.targets = targetsIn(parts.operands, labels);
    // The first label of Xe's `goto` is only where to go on while no lane is active. The lanes go to the
    // last.
    if (parts.opcode.starts_with("goto") && block.targets.size() > 1)
        block.targets = {block.targets.back()};
    return true;
}

std::vector<Block> blocksOf(const std::vector<std::string_view>& lines, const Dialect& dialect,
                            const Labels& labels) {
    std::vector<Block> blocks;
    std::map<int, int> blockAtLine;
    bool isOpen = false;
    for (int line = 0; line < std::ssize(lines); ++line) {
        const bool isLabel = !labelIn(lines[line]).empty();
        const InstructionParts parts = partsOf(lines[line]);
        // After a branch, a comment on registers belongs to the block that it falls through to.
        if (!isLabel && parts.opcode.empty() && (isOpen || dialect.registersIn(lines[line]).empty()))
            continue;
        if (isLabel || !isOpen) {
            blockAtLine[line] = static_cast<int>(blocks.size());
            blocks.push_back({.first = line});
        }
        blocks.back().last = line;
        isOpen = isLabel || !readBranch(parts, dialect, labels, blocks.back());
    }
    for (int index = 0; index < std::ssize(blocks); ++index) {
        Block& block = blocks[index];
        if (block.fallsThrough && index + 1 < std::ssize(blocks))
            block.successors.push_back(index + 1);
        for (const int target : block.targets)
            block.successors.push_back(blockAtLine[target]);
        for (const int successor : block.successors)
            blocks[successor].predecessors.push_back(index);
    }
    return blocks;
}

void numberDepthFirst(std::vector<Block>& blocks) {
    int clock = 0;
    for (int root = 0; root < std::ssize(blocks); ++root) {
        std::vector<std::pair<int, std::size_t>> path;
        const auto enter = [&](int block) {
            if (blocks[block].entered >= 0)
                return;
            blocks[block].entered = clock++;
            path.emplace_back(block, 0);
        };
        enter(root);
        while (!path.empty()) {
            Block& block = blocks[path.back().first];
            if (const std::size_t next = path.back().second++; next < block.successors.size()) {
                enter(block.successors[next]);
            } else {
                block.left = clock++;
                path.pop_back();
            }
        }
    }
}

/// The blocks below `header` in the search that lead back to it; empty if none does.
std::set<int> loopAt(int header, const std::vector<Block>& blocks) {
    std::set<int> body;
    std::vector<int> unvisited = blocks[header].predecessors;
    while (!unvisited.empty()) {
        const int index = unvisited.back();
        unvisited.pop_back();
        const Block& block = blocks[index];
        const bool isBelow = block.entered >= blocks[header].entered && block.left <= blocks[header].left;
        if (isBelow && body.insert(index).second && index != header)
            unvisited.insert(unvisited.end(), block.predecessors.begin(), block.predecessors.end());
    }
    return body;
}

} // namespace

Branches::Branches(std::string_view listing, const Dialect& dialect) {
    const std::vector<std::string_view> lines = splitLines(listing);
    for (int line = 0; line < std::ssize(lines); ++line)
        if (const std::string_view label = labelIn(lines[line]); !label.empty())
            labels_.emplace(label, line);
    std::vector<Block> blocks = blocksOf(lines, dialect, labels_);
    numberDepthFirst(blocks);
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        // The comments before the next block are this one's.
        const auto end = index + 1 < blocks.size() ? blocks[index + 1].first : std::ssize(lines);
        blocks_.push_back({.firstLine = static_cast<std::uint32_t>(blocks[index].first),
                           .lineCount = static_cast<std::uint32_t>(end - blocks[index].first),
                           .successors = {blocks[index].successors.begin(), blocks[index].successors.end()}});
    }

    std::map<int, int> inSearchOrder;
    for (int index = 0; index < std::ssize(blocks); ++index)
        inSearchOrder[blocks[index].entered] = index;
    std::vector<int> depths(blocks.size());
    for (const auto& [entered, header] : inSearchOrder) {
        Loop loop{.header = blocks[header].first, .depth = depths[header]};
        for (int previous = -2; const int index : loopAt(header, blocks)) {
            ++depths[index];
            if (std::exchange(previous, index) == index - 1)
                loop.blocks.back().second = blocks[index].last;
            else
                loop.blocks.emplace_back(blocks[index].first, blocks[index].last);
        }
        if (loop.blocks.empty())
            continue;
        loop.first = loop.blocks.front().first;
        loop.last = loop.blocks.back().second;
        bracketColumns_ = std::min(std::max(bracketColumns_, loop.depth + 1), kMaxBracketColumns);
        loops_.push_back(std::move(loop));
    }
}

std::optional<int> Branches::targetAt(std::string_view line, std::size_t column) const {
    const auto label = labels_.find(nameAt(line, column));
    return label != labels_.end() && labelIn(line) != label->first ? std::optional(label->second)
                                                                   : std::nullopt;
}

bool Branches::Loop::holds(int line) const {
    return std::ranges::any_of(blocks, [line](const std::pair<int, int>& block) {
        return line >= block.first && line <= block.second;
    });
}

bool Branches::isInLoop(int line) const {
    return std::ranges::any_of(loops_, [line](const Loop& loop) { return loop.holds(line); });
}

QString Branches::bracketsAt(int line) const {
    QString brackets(bracketColumns_, u' ');
    for (const Loop& loop : loops_) {
        if (line < loop.first || line > loop.last || loop.depth >= bracketColumns_)
            continue;
        if (loop.holds(line))
            brackets[loop.depth] = line == loop.first ? u'┌' : line == loop.last ? u'└' : u'│';
        else if (brackets[loop.depth] == u' ')
            brackets[loop.depth] = u'┊';
    }
    return brackets;
}

} // namespace irscope
