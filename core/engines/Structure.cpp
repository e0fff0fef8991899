#include "core/engines/Structure.h"

#include "core/diff/Diff.h"
#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace irscope::importing {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::uint32_t kUnassigned = 0xffff'ffff;

const Dialect& dialectOf(const protocol::Change& change) {
    if (!change.dialect.empty())
        return dialectNamed(toQString(change.dialect));
    return change.kind == protocol::PartKind::MachineFunction ? mir() : llvmIr();
}

void readBlocks(protocol::Change& change, const Lines& lines) {
    const Dialect& dialect = dialectOf(change);
    protocol::Layout& layout = change.layout.emplace();
    layout.lineIds.resize(lines.size());
    std::map<std::string_view, std::uint32_t> indexOf;
    std::vector<Lines> targets;
    bool isInside = false;
    for (std::uint32_t number = 0; number < lines.size(); ++number) {
        const std::string_view line = lines[number];
        const std::string_view label = dialect.labelIn(line);
        const bool isLabel = !label.empty();
        isInside |= isLabel || (dialect.startsFunction(line) && line.ends_with('{'));
        const bool isInstruction = isInside && dialect.isInstruction(line);
        if (isLabel)
            indexOf.emplace(label, layout.blocks.size());
        if (isLabel || (isInstruction && layout.blocks.empty())) {
            layout.blocks.push_back({.firstLine = number});
            targets.emplace_back();
        }
        if (layout.blocks.empty() || line.empty() || line == "}")
            continue;
        layout.lineIds[number] = isLabel || isInstruction ? kUnassigned : 0;
        layout.blocks.back().lineCount = number + 1 - layout.blocks.back().firstLine;
        change.instructions += isInstruction && !dialect.isPseudo(line) ? 1 : 0;
        std::ranges::copy(dialect.targetsIn(line), std::back_inserter(targets.back()));
    }
    for (std::size_t block = 0; block < targets.size(); ++block)
        for (const std::string_view target : targets[block])
            if (const auto found = indexOf.find(target); found != indexOf.end())
                layout.blocks[block].successors.push_back(found->second);
}

void addOnce(std::vector<std::string>& names, std::string name) {
    if (std::ranges::find(names, name) == names.end())
        names.push_back(std::move(name));
}

/// A callee stands right before its arguments. Which other globals are functions, the call graph sorts out.
void readCalls(protocol::Calls& calls, std::string_view line) {
    const bool isCall = line.starts_with("  ") &&
                        (contains(line, " call ") || contains(line, " invoke ") || contains(line, ".call @"));
    bool hasCallee = false;
    const std::vector<Token> tokens = llvmIr().tokensOf(line);
    for (std::size_t index = 1; index < tokens.size(); ++index) {
        if (!tokens[index].in(line).starts_with('@'))
            continue;
        const bool isCallee = isCall && line.substr(tokens[index].end()).starts_with('(');
        hasCallee |= isCallee;
        addOnce(isCallee ? calls.callees : calls.addressesTaken,
                unescapedName(tokens[index].in(line)).toStdString());
    }
    calls.callsIndirectly |= isCall && !hasCallee && !contains(line, " asm ");
}

/// "add" of "%sum = add i32 %a, %b", and "%sum" if that is a name and no number. A call may change its
/// callee.
std::pair<std::string_view, std::string_view> opcodeAndName(std::string_view line, const Dialect& dialect) {
    const std::string_view opcode = dialect.opcodeIn(line, dialect.tokensOf(line));
    const std::string_view result = dialect.resultIn(line);
    return {opcode.starts_with('@') ? "call" : opcode, isNumbered(result, "%") ? "" : result};
}

} // namespace

void readStructure(protocol::Change& change) {
    const Lines lines = splitLines(change.text);
    const bool hasBody = change.kind == protocol::PartKind::Function &&
                         (change.text.ends_with("\n}\n") || change.text.ends_with("\nOpFunctionEnd\n"));
    if (hasBody || change.kind == protocol::PartKind::MachineFunction)
        readBlocks(change, lines);
    if (change.kind != protocol::PartKind::Function && change.kind != protocol::PartKind::Global)
        return;

    protocol::Calls calls{.isDeclaration = change.kind == protocol::PartKind::Function && !hasBody};
    for (const std::string_view line : lines) {
        if (line.starts_with("define ") || line.starts_with("declare ")) {
            calls.header = hasBody ? line : "";
            for (const char* convention : {"spir_kernel", "amdgpu_kernel", "ptx_kernel"})
                if (contains(line.substr(0, line.find('@')), convention))
                    calls.convention = convention;
        } else if (!change.dialect.empty() && line.data() == change.text.data()) {
            calls.header = line;
            calls.convention = change.dialect == "mlir" && !contains(line, " private @") ? "public" : "";
        } else if (contains(line, "@") || contains(line, "call ")) {
            readCalls(calls, line);
        }
    }
    if (change.kind == protocol::PartKind::Function || !calls.addressesTaken.empty())
        change.calls = std::move(calls);
}

void setBlocks(protocol::Change& change, std::vector<protocol::Block> blocks) {
    protocol::Layout& layout = change.layout.emplace(protocol::Layout{.blocks = std::move(blocks)});
    const Dialect& dialect = dialectOf(change);
    for (const std::string_view line : splitLines(change.text)) {
        layout.lineIds.push_back(dialect.isInstruction(line) ? kUnassigned : 0);
        change.instructions += dialect.isInstruction(line) && !dialect.isPseudo(line) ? 1 : 0;
    }
}

void inferIds(protocol::Change& change, std::string_view earlier,
              const std::vector<std::uint32_t>& earlierIds, std::uint32_t& lastId) {
    if (!change.layout)
        return;
    std::vector<std::uint32_t>& ids = change.layout->lineIds;
    const Dialect& dialect = dialectOf(change);
    const Diff diff = earlierIds.empty()
                          ? Diff()
                          : compare(Excerpt::of(earlier, dialect), Excerpt::of(change.text, dialect));
    const auto inherit = [&](int old, int line) {
        if (ids[line] == kUnassigned && earlierIds[old] != 0)
            ids[line] = earlierIds[old];
    };

    // What the diff leaves over has moved, if it has the same name as before.
    std::map<std::pair<std::string_view, std::string_view>, int> leftOver;
    for (int row = 0; row < std::ssize(diff.rows); ++row) {
        const auto [old, line] = diff.rows[row].line;
        if (old != kNone && line != kNone && !diff.rows[row].changed) {
            inherit(old, line);
            continue;
        }
        const auto was = opcodeAndName(diff.textAt(row, Before), dialect);
        const bool resembles = !diff.rows[row].marks[Before].empty() || !diff.rows[row].marks[After].empty();
        if (old != kNone && line != kNone && resembles &&
            was == opcodeAndName(diff.textAt(row, After), dialect))
            inherit(old, line);
        else if (!was.second.empty())
            leftOver.emplace(was, old);
    }
    for (int row = 0; row < std::ssize(diff.rows) && !leftOver.empty(); ++row)
        if (const auto moved = leftOver.extract(opcodeAndName(diff.textAt(row, After), dialect)))
            inherit(moved.mapped(), diff.rows[row].line[After]);

    for (std::uint32_t& id : ids)
        id = id == kUnassigned ? ++lastId : id;
}

} // namespace irscope::importing
