#include "core/worker/record/FunctionLayout.h"

#include <llvm/IR/CFG.h>

namespace irscope::worker {
namespace {

/// Instructions are indented by two. Debug records, and the further lines of a switch, are not.
bool startsInstruction(llvm::StringRef line) {
    return line.size() > 2 && line[0] == ' ' && line[2] != ' ' && line[2] != ']';
}

} // namespace

protocol::Layout layoutOf(const llvm::Function& function, llvm::StringRef text, ValueIds& ids) {
    llvm::SmallVector<llvm::StringRef, 0> lines;
    text.drop_back().split(lines, '\n');
    protocol::Layout layout;
    layout.lineIds.resize(lines.size());

    std::uint32_t next = 0;
    const auto takeLine = [&](auto matches) {
        while (next + 1 < lines.size() && !matches(lines[next]))
            ++next;
        return next + 1 < lines.size() ? next++ : next;
    };
    takeLine([](llvm::StringRef line) { return line.take_front(7) == "define "; });

    ValueIds::Walk walk(ids, function);
    llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> indexOf;
    for (const llvm::BasicBlock& block : function)
        indexOf.try_emplace(&block, indexOf.size());
    for (const llvm::BasicBlock& block : function) {
        protocol::Block& entry = layout.blocks.emplace_back();
        entry.firstLine = next;
        if (hasLabelLine(block)) {
            entry.firstLine = takeLine([](llvm::StringRef line) { return !line.empty() && line[0] != ' '; });
            layout.lineIds[entry.firstLine] = walk.idOf(block);
        }
        for (const llvm::Instruction& instruction : block)
            layout.lineIds[takeLine(startsInstruction)] = walk.idOf(instruction);
        takeLine([](llvm::StringRef line) { return line.empty(); });
        entry.lineCount = next - entry.firstLine - (next + 1 < lines.size() ? 1 : 0);
        if (!block.empty() && block.back().isTerminator())
            for (const llvm::BasicBlock* successor : llvm::successors(&block))
                entry.successors.push_back(indexOf.lookup(successor));
    }
    return layout;
}

void inheritIds(const llvm::Function& function, llvm::ArrayRef<std::uint32_t> lineIds, ValueIds& ids) {
    const auto inherit = [&](const llvm::Value& value) {
        lineIds = lineIds.drop_until([](std::uint32_t id) { return id != 0; });
        if (lineIds.empty())
            return;
        ids.inherit(value, function, lineIds.front());
        lineIds = lineIds.drop_front();
    };
    for (const llvm::BasicBlock& block : function) {
        if (hasLabelLine(block))
            inherit(block);
        for (const llvm::Instruction& instruction : block)
            inherit(instruction);
    }
}

} // namespace irscope::worker
