// Which registers are live at each line of a function, in any dialect.
//
// Each register file is cut into cells, such as bytes or 32-bit lanes, so that parts of a value live and die
// by themselves. A cell is live from a write to the last read that the write can reach.
#pragma once

#include "core/ir/Dialect.h"
#include "core/protocol/Facts.h"
#include "core/support/Result.h"

#include <QBitArray>

namespace irscope {

/// By `RegisterClass`.
using PerClass = std::array<int, 3>;

class Liveness {
public:
    /// The cells of one register file that have been written together, or those of one virtual register.
    struct Value {
        QString file;
        bool isVirtual = false;
        RegisterClass registerClass = RegisterClass::Vector;
        int firstByte = 0; ///< in its file
        int lastByte = 0;
        int bytes = 0;
        int definition = -1; ///< a line; -1 for what the function is given
        int lastUse = -1;    ///< -1 for a result that nothing reads
    };

    /// Gives the operands of a line; nothing if it is no instruction.
    using Reader = std::function<std::optional<std::vector<RegisterOperand>>(int line)>;

    /// The labels are those of the blocks, for phis. A function that is too large is refused.
    static Result<Liveness> of(const std::vector<protocol::Block>& blocks,
                               const std::vector<std::string_view>& labels, int lineCount,
                               const Reader& read);

    /// Just before the instruction or just after it, whichever is more. Nothing for other lines.
    std::optional<PerClass> bytesAt(int line) const;

    /// The values that `bytesAt` counts.
    std::vector<Value> valuesAt(int line) const;

private:
    struct File {
        QString name;
        bool isVirtual = false;
        RegisterClass registerClass = RegisterClass::Vector;
        int cellBytes = 4;
        int firstCell = 0;
        int cellCount = 0;
    };

    struct Access {
        enum Kind : std::uint8_t { Read, Write, PartialWrite, Ignored };
        int file = 0;
        int begin = 0; ///< cells
        int end = 0;
        Kind kind = Read;
    };

    struct Instruction {
        int line = 0;
        /// It stands for a phi's read, at the end of the block that the value comes from.
        bool isOnEdge = false;
        std::vector<Access> accesses;

        /// One step of `search`. The cells that it writes are sought no further.
        void answer(QBitArray& sought, std::vector<int>& lines, bool forwards) const;
    };

    struct Block {
        std::vector<Instruction> instructions;
        std::vector<int> successors;
        std::vector<int> predecessors;
        QBitArray liveOut;

        /// Where nothing has been written yet, a read is ignored, and a partial write counts as a whole one.
        void settleAccesses(QBitArray defined);
    };

    /// The live cells, with their size kept up to date.
    class Cells;

    void readEdges(const std::vector<protocol::Block>& blocks);
    void readInstructions(const std::vector<protocol::Block>& blocks,
                          const std::vector<std::string_view>& labels, const Reader& read);
    void placeFiles();
    QBitArray inputs() const;
    std::vector<QBitArray> settleDefinitions();
    void solve(const std::vector<QBitArray>& definedOut);
    void count();
    std::vector<Value> valuesAround(int block, int index, bool isAfter) const;
    std::vector<int> search(int block, int from, const QBitArray& cells, bool forwards) const;

    std::vector<File> files_;
    int cellCount_ = 0;
    std::vector<Block> blocks_;
    std::vector<std::optional<PerClass>> bytes_; ///< by line
};

} // namespace irscope
