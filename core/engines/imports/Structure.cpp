#include "core/engines/imports/Structure.h"

#include "core/diff/Diff.h"
#include "core/engines/imports/Printout.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace irscope::importing {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::uint32_t kUnassigned = 0xffff'ffff;

bool startsInstruction(std::string_view line, bool isMachineCode) {
    const std::string_view content = trimmed(line);
    if (!line.starts_with("  ") || content.empty() || content.starts_with(';') || content == "}")
        return false;
    return isMachineCode ? !content.starts_with("successors:") && !content.starts_with("liveins:")
                         : line[2] != ' ' && line[2] != ']';
}

bool isDebugOnly(std::string_view line) {
    return contains(line, "@llvm.dbg.") || trimmed(line).starts_with("DBG_") ||
           trimmed(line).starts_with("BUNDLE");
}

/// The blocks that a line leads to.
Lines targetsIn(std::string_view line, bool isMachineCode) {
    Lines targets;
    if (isMachineCode && !trimmed(line).starts_with("successors:"))
        return targets;
    line = line.substr(0, line.find(';'));
    while (!(line = textAfter(line, isMachineCode ? "%" : "label %")).empty())
        targets.push_back(
            line.substr(0, line.starts_with('"') ? line.find('"', 1) + 1 : line.find_first_of(",( ]")));
    return targets;
}

std::string_view labelIn(std::string_view line, bool isMachineCode) {
    if (isMachineCode)
        return line.substr(0, line.find_first_not_of("0123456789", 3));
    return line.substr(0, line.starts_with('"') ? line.find('"', 1) + 1 : line.find(':'));
}

void readBlocks(protocol::Change& change, const Lines& lines) {
    const bool isMachineCode = change.kind == PartKind::MachineFunction;
    protocol::Layout& layout = change.layout.emplace();
    layout.lineIds.resize(lines.size());
    std::map<std::string_view, std::uint32_t> indexOf;
    std::vector<Lines> targets;
    bool isInside = false;
    for (std::uint32_t number = 0; number < lines.size(); ++number) {
        const std::string_view line = lines[number];
        const bool isLabel = isMachineCode ? line.starts_with("bb.")
                                           : isInside && !line.empty() && line[0] != ' ' && line != "}";
        isInside |= isMachineCode ? isLabel : line.starts_with("define ");
        const bool isInstruction = isInside && startsInstruction(line, isMachineCode);
        if (isLabel)
            indexOf.emplace(labelIn(line, isMachineCode), layout.blocks.size());
        if (isLabel || (isInstruction && layout.blocks.empty())) {
            layout.blocks.push_back({.firstLine = number});
            targets.emplace_back();
        }
        if (layout.blocks.empty() || line.empty() || line == "}")
            continue;
        layout.lineIds[number] = isLabel || isInstruction ? kUnassigned : 0;
        layout.blocks.back().lineCount = number + 1 - layout.blocks.back().firstLine;
        change.instructions += isInstruction && !isDebugOnly(line) ? 1 : 0;
        std::ranges::copy(targetsIn(line, isMachineCode), std::back_inserter(targets.back()));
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
    const bool isCall = line.starts_with("  ") && (contains(line, " call ") || contains(line, " invoke "));
    bool hasCallee = false;
    const std::vector<Token> tokens = tokensOf(line, Dialect::Ir);
    for (std::size_t index = 1; index < tokens.size(); ++index) {
        if (!tokens[index].in(line).starts_with('@'))
            continue;
        const bool isCallee = isCall && line.substr(tokens[index].end()).starts_with('(');
        hasCallee |= isCallee;
        addOnce(isCallee ? calls.callees : calls.addressesTaken, firstGlobalIn(tokens[index].in(line)));
    }
    calls.callsIndirectly |= isCall && !hasCallee && !contains(line, " asm ");
}

/// "add" of "%sum = add i32 %a, %b", and "%sum" if that is a name and no number.
std::pair<std::string_view, std::string_view> opcodeAndName(std::string_view line) {
    line = trimmed(line);
    const bool assigns = (line.starts_with('%') || line.starts_with('$')) && contains(line, " = ");
    const std::string_view rest = assigns ? textAfter(line, " = ") : line;
    const bool isNamed = assigns && line.size() > 1 &&
                         std::isdigit(static_cast<unsigned char>(line[1])) == 0 && line[0] == '%';
    return {rest.substr(0, rest.find(' ')), isNamed ? line.substr(0, line.find(' ')) : ""};
}

} // namespace

void readStructure(protocol::Change& change) {
    const Lines lines = splitLines(change.text);
    const bool hasBody = change.kind == PartKind::Function && change.text.ends_with("\n}\n");
    if (hasBody || change.kind == PartKind::MachineFunction)
        readBlocks(change, lines);
    if (change.kind != PartKind::Function && change.kind != PartKind::Global)
        return;

    protocol::Calls calls{.isDeclaration = change.kind == PartKind::Function && !hasBody};
    for (const std::string_view line : lines) {
        if (line.starts_with("define ") || line.starts_with("declare ")) {
            calls.header = hasBody ? line : "";
            for (const char* convention : {"spir_kernel", "amdgpu_kernel", "ptx_kernel"})
                if (contains(line.substr(0, line.find('@')), convention))
                    calls.convention = convention;
        } else if (contains(line, "@") || contains(line, "call ")) {
            readCalls(calls, line);
        }
    }
    if (change.kind == PartKind::Function || !calls.addressesTaken.empty())
        change.calls = std::move(calls);
}

void inferIds(protocol::Change& change, std::string_view earlier,
              const std::vector<std::uint32_t>& earlierIds, std::uint32_t& lastId) {
    if (!change.layout)
        return;
    std::vector<std::uint32_t>& ids = change.layout->lineIds;
    const Dialect dialect = change.kind == PartKind::MachineFunction ? Dialect::Mir : Dialect::Ir;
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
        const auto was = opcodeAndName(diff.textAt(row, Before));
        const bool resembles = !diff.rows[row].marks[Before].empty() || !diff.rows[row].marks[After].empty();
        if (old != kNone && line != kNone &&
            (!diff.rows[row].changed || (resembles && was == opcodeAndName(diff.textAt(row, After)))))
            inherit(old, line);
        else if (!was.second.empty())
            leftOver.emplace(was, old);
    }
    for (int row = 0; row < std::ssize(diff.rows) && !leftOver.empty(); ++row)
        if (const auto moved = leftOver.extract(opcodeAndName(diff.textAt(row, After))))
            inherit(moved.mapped(), diff.rows[row].line[After]);

    for (std::uint32_t& id : ids)
        id = id == kUnassigned ? ++lastId : id;
}

} // namespace irscope::importing
