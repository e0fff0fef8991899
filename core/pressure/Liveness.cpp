#include "core/pressure/Liveness.h"

#include <QHash>

#include <deque>
#include <map>
#include <ranges>

namespace irscope {
namespace {

/// Blocks times cells. Each takes a bit in a few sets.
constexpr std::int64_t kMostCellsOfBlocks = 1'000'000'000;

bool hasAny(const QBitArray& cells, int begin, int end) {
    return std::ranges::any_of(std::views::iota(begin, end), [&](int cell) { return cells.testBit(cell); });
}

} // namespace

class Liveness::Cells {
public:
    Cells(const Liveness& owner, QBitArray live) : bits(std::move(live)), files_(owner.files_) {
        for (const File& file : files_)
            for (int cell = file.firstCell; cell < file.firstCell + file.cellCount; ++cell)
                bytes.at(static_cast<int>(file.registerClass)) += bits.testBit(cell) ? file.cellBytes : 0;
    }

    /// Goes from just after the instruction to where its results exist, which take room even if nothing reads
    /// them.
    void addResults(const Instruction& instruction) {
        set(instruction, Access::Write, true);
        set(instruction, Access::PartialWrite, true);
    }

    /// Goes on to just before it.
    void stepBack(const Instruction& instruction) {
        set(instruction, Access::Write, false);
        set(instruction, Access::Read, true);
    }

    QBitArray bits;
    PerClass bytes{};

private:
    void set(const Instruction& instruction, Access::Kind kind, bool isLive) {
        for (const Access& access : instruction.accesses) {
            const File& file = files_[access.file];
            for (int cell = access.begin; access.kind == kind && cell < access.end; ++cell) {
                if (bits.testBit(cell) != isLive)
                    bytes.at(static_cast<int>(file.registerClass)) +=
                        isLive ? file.cellBytes : -file.cellBytes;
                bits.setBit(cell, isLive);
            }
        }
    }

    const std::vector<File>& files_;
};

Result<Liveness> Liveness::of(const std::vector<protocol::Block>& blocks,
                              const std::vector<std::string_view>& labels, int lineCount,
                              const Reader& read) {
    Liveness liveness;
    liveness.bytes_.resize(lineCount);
    liveness.readEdges(blocks);
    liveness.readInstructions(blocks, labels, read);
    liveness.placeFiles();
    if (std::ssize(blocks) * liveness.cellCount_ > kMostCellsOfBlocks)
        return fail(QString("the function is too large for its pressure to be worked out: it has %L1 blocks "
                            "and %L2 values")
                        .arg(blocks.size())
                        .arg(liveness.files_.size()));
    liveness.solve(liveness.settleDefinitions());
    liveness.count();
    return liveness;
}

void Liveness::readEdges(const std::vector<protocol::Block>& blocks) {
    blocks_.resize(blocks.size());
    for (int index = 0; index < std::ssize(blocks); ++index) {
        for (const std::uint32_t successor : blocks[index].successors) {
            if (successor >= blocks.size())
                continue;
            blocks_[index].successors.push_back(static_cast<int>(successor));
            blocks_[successor].predecessors.push_back(index);
        }
    }
}

void Liveness::readInstructions(const std::vector<protocol::Block>& blocks,
                                const std::vector<std::string_view>& labels, const Reader& read) {
    // The first block of IR may have no label, and so is the default.
    std::map<std::string_view, int> blockByLabel;
    for (int index = 0; index < std::ssize(labels); ++index)
        blockByLabel[labels[index]] = index;
    QHash<QString, int> fileByName;
    std::vector<std::pair<int, Instruction>> onEdges;
    const auto accessOf = [&](const RegisterOperand& operand, Access::Kind kind) {
        int& number = fileByName[operand.file];
        if (number == 0) {
            files_.push_back({.name = operand.file,
                              .isVirtual = operand.isVirtual,
                              .registerClass = operand.registerClass,
                              .cellBytes = operand.unitBytes});
            number = static_cast<int>(files_.size());
        }
        files_[number - 1].cellCount = std::max(files_[number - 1].cellCount, operand.end);
        return Access{.file = number - 1,
                      .begin = operand.begin,
                      .end = std::max(operand.end, operand.begin),
                      .kind = kind};
    };

    for (int index = 0; index < std::ssize(blocks); ++index) {
        const protocol::Block& given = blocks[index];
        const auto end = static_cast<int>(
            std::min<std::size_t>(std::size_t{given.firstLine} + given.lineCount, bytes_.size()));
        for (int line = static_cast<int>(std::min<std::size_t>(given.firstLine, end)); line < end; ++line) {
            const std::optional<std::vector<RegisterOperand>> operands = read(line);
            if (!operands)
                continue;
            Instruction& instruction = blocks_[index].instructions.emplace_back(Instruction{.line = line});
            instruction.accesses.reserve(operands->size());
            for (const RegisterOperand& operand : *operands) {
                if (operand.registerClass == RegisterClass::Uncounted)
                    continue;
                if (!operand.fromBlock.empty())
                    onEdges.emplace_back(blockByLabel[operand.fromBlock],
                                         Instruction{.line = line,
                                                     .isOnEdge = true,
                                                     .accesses = {accessOf(operand, Access::Read)}});
                else if (operand.reads)
                    instruction.accesses.push_back(accessOf(operand, Access::Read));
                if (operand.writes)
                    instruction.accesses.push_back(
                        accessOf(operand, operand.isPredicated ? Access::PartialWrite : Access::Write));
            }
            std::ranges::partition(instruction.accesses,
                                   [](const Access& each) { return each.kind == Access::Read; });
        }
    }
    for (auto& [block, instruction] : onEdges)
        blocks_[block].instructions.push_back(std::move(instruction));
}

/// Gives each register file a range of cells, and turns each access's offsets within its file into cell
/// numbers.
void Liveness::placeFiles() {
    for (File& file : files_)
        file.firstCell = std::exchange(cellCount_, cellCount_ + file.cellCount);
    for (Block& block : blocks_)
        for (Instruction& instruction : block.instructions)
            for (Access& access : instruction.accesses) {
                access.begin += files_[access.file].firstCell;
                access.end += files_[access.file].firstCell;
            }
}

/// What the text reads before it writes is taken to be given to the function.
QBitArray Liveness::inputs() const {
    QBitArray given(cellCount_);
    QBitArray seen(cellCount_);
    for (const Block& block : blocks_)
        for (const Instruction& instruction : block.instructions)
            for (const Access& access : instruction.accesses) {
                // A wide read of a value may cover cells that nothing writes.
                if (access.kind == Access::Read && !hasAny(seen, access.begin, access.end))
                    given.fill(true, access.begin, access.end);
                if (access.kind != Access::Read)
                    seen.fill(true, access.begin, access.end);
            }
    return given;
}

/// Finds what may have been written by the end of each block. Without that, a value that is written under a
/// predicate, or on one path only, would be live back to the function's start.
std::vector<QBitArray> Liveness::settleDefinitions() {
    std::vector<QBitArray> in(blocks_.size(), QBitArray(cellCount_));
    std::vector<QBitArray> out = in;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        if (blocks_[index].predecessors.empty() || index == 0)
            in[index] = index == 0 ? inputs() : in[0];
        for (const Instruction& instruction : blocks_[index].instructions)
            for (const Access& access : instruction.accesses)
                if (access.kind != Access::Read)
                    out[index].fill(true, access.begin, access.end);
    }
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            for (const int predecessor : blocks_[index].predecessors)
                in[index] |= out[predecessor];
            const QBitArray earlier = std::exchange(out[index], out[index] | in[index]);
            hasGrown |= earlier != out[index];
        }
    }

    for (std::size_t index = 0; index < blocks_.size(); ++index)
        blocks_[index].settleAccesses(std::move(in[index]));
    return out;
}

void Liveness::Block::settleAccesses(QBitArray defined) {
    for (Instruction& instruction : instructions)
        for (Access& access : instruction.accesses) {
            if (access.kind != Access::Write && !hasAny(defined, access.begin, access.end))
                access.kind = access.kind == Access::Read ? Access::Ignored : Access::Write;
            if (access.kind == Access::Write || access.kind == Access::PartialWrite)
                defined.fill(true, access.begin, access.end);
        }
}

void Liveness::solve(const std::vector<QBitArray>& definedOut) {
    std::vector<QBitArray> in(blocks_.size(), QBitArray(cellCount_));
    std::vector<QBitArray> kept(blocks_.size(), QBitArray(cellCount_, true));
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        blocks_[index].liveOut = QBitArray(cellCount_);
        for (const Instruction& instruction : blocks_[index].instructions | std::views::reverse)
            for (const Access& access : instruction.accesses | std::views::reverse) {
                if (access.kind == Access::Write)
                    kept[index].fill(false, access.begin, access.end);
                if (access.kind == Access::Write || access.kind == Access::Read)
                    in[index].fill(access.kind == Access::Read, access.begin, access.end);
            }
    }
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        for (std::size_t index = blocks_.size(); index-- > 0;) {
            Block& block = blocks_[index];
            for (const int successor : block.successors)
                block.liveOut |= in[successor];
            block.liveOut &= definedOut[index];
            const QBitArray earlier = std::exchange(in[index], in[index] | (block.liveOut & kept[index]));
            hasGrown |= earlier != in[index];
        }
    }
}

void Liveness::count() {
    for (const Block& block : blocks_) {
        Cells live(*this, block.liveOut);
        for (const Instruction& instruction : block.instructions | std::views::reverse) {
            live.addResults(instruction);
            PerClass most = live.bytes;
            live.stepBack(instruction);
            std::ranges::transform(most, live.bytes, most.begin(), std::ranges::max);
            if (!instruction.isOnEdge)
                bytes_[instruction.line] = most;
        }
    }
}

std::optional<PerClass> Liveness::bytesAt(int line) const {
    return line >= 0 && line < std::ssize(bytes_) ? bytes_[line] : std::nullopt;
}

void Liveness::Instruction::answer(QBitArray& sought, std::vector<int>& lines, bool forwards) const {
    for (const Access& access : accesses) {
        const bool writes =
            access.kind == Access::Write || (!forwards && access.kind == Access::PartialWrite);
        for (int cell = access.begin; cell < access.end; ++cell) {
            if (sought.testBit(cell) && (forwards ? access.kind == Access::Read : writes && lines[cell] < 0))
                lines[cell] = std::max(lines[cell], line);
            if (writes)
                sought.clearBit(cell);
        }
    }
}

/// For each of the cells, a line. Forwards it is the last read before the cell is written again, and
/// backwards the nearest write. The search starts at the instruction `from`.
std::vector<int> Liveness::search(int block, int from, const QBitArray& cells, bool forwards) const {
    struct Visit {
        int block;
        int from;
        QBitArray cells;
    };
    std::vector<int> lines(cellCount_, -1);
    std::vector<QBitArray> visited(blocks_.size(), QBitArray(cellCount_));
    for (std::deque<Visit> pending{{.block = block, .from = from, .cells = cells}}; !pending.empty();
         pending.pop_front()) {
        Visit& visit = pending.front();
        const Block& own = blocks_[visit.block];
        for (int index = visit.from; index >= 0 && index < std::ssize(own.instructions);
             index += forwards ? 1 : -1)
            own.instructions[index].answer(visit.cells, lines, forwards);
        for (const int next : forwards ? own.successors : own.predecessors) {
            QBitArray fresh = visit.cells & ~visited[next];
            visited[next] |= fresh;
            if (fresh.count(true) > 0)
                pending.push_back(
                    {.block = next,
                     .from = forwards ? 0 : static_cast<int>(blocks_[next].instructions.size()) - 1,
                     .cells = std::move(fresh)});
        }
    }
    return lines;
}

std::vector<Liveness::Value> Liveness::valuesAround(int block, int index, bool isAfter) const {
    const std::vector<Instruction>& instructions = blocks_[block].instructions;
    Cells live(*this, blocks_[block].liveOut);
    for (int at = static_cast<int>(instructions.size()) - 1; at >= index; --at) {
        live.addResults(instructions[at]);
        if (at > index || !isAfter)
            live.stepBack(instructions[at]);
    }
    const std::vector<int> definitions =
        search(block, isAfter ? index : index - 1, live.bits, /*forwards=*/false);
    const std::vector<int> lastUses =
        search(block, isAfter ? index + 1 : index, live.bits, /*forwards=*/true);

    std::vector<Value> values;
    for (const File& file : files_) {
        std::map<int, std::size_t> valueByLine;
        for (int offset = 0; offset < file.cellCount; ++offset) {
            const int cell = file.firstCell + offset;
            if (!live.bits.testBit(cell))
                continue;
            // The inputs are told apart by their last uses.
            const int key = file.isVirtual           ? 0
                            : definitions[cell] >= 0 ? definitions[cell]
                                                     : -2 - lastUses[cell];
            const auto [place, isNew] = valueByLine.try_emplace(key, values.size());
            if (isNew)
                values.push_back({.file = file.name,
                                  .isVirtual = file.isVirtual,
                                  .registerClass = file.registerClass,
                                  .firstByte = offset * file.cellBytes});
            Value& value = values[place->second];
            value.lastByte = (offset + 1) * file.cellBytes - 1;
            value.bytes += file.cellBytes;
            value.definition = std::max(value.definition, definitions[cell]);
            value.lastUse = std::max(value.lastUse, lastUses[cell]);
        }
    }
    return values;
}

std::vector<Liveness::Value> Liveness::valuesAt(int line) const {
    std::vector<Value> values;
    for (int block = 0; block < std::ssize(blocks_); ++block) {
        const std::vector<Instruction>& instructions = blocks_[block].instructions;
        const auto own = std::ranges::find(instructions, line, &Instruction::line);
        if (own == instructions.end() || own->isOnEdge)
            continue;
        const auto index = static_cast<int>(own - instructions.begin());
        const std::vector<Value> after = valuesAround(block, index, /*isAfter=*/true);
        PerClass lacking = bytesAt(line).value_or(PerClass());
        for (const Value& value : after)
            lacking.at(static_cast<int>(value.registerClass)) -= value.bytes;
        const auto isFullerBefore = [&](const Value& value) {
            return lacking.at(static_cast<int>(value.registerClass)) > 0;
        };
        std::ranges::remove_copy_if(after, std::back_inserter(values), isFullerBefore);
        std::ranges::copy_if(valuesAround(block, index, /*isAfter=*/false), std::back_inserter(values),
                             isFullerBefore);
    }
    return values;
}

} // namespace irscope
