#include "core/analysis/DebugLosses.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

using metadata::Node;
using metadata::Nodes;

/// Empty if the line says that the variable has no value.
QString variableIn(std::string_view line, const Nodes& nodes) {
    if (contains(line, " undef,") || contains(line, " poison,") || contains(line, "DBG_VALUE $noreg"))
        return {};
    if (const std::size_t name = line.find("!\""); contains(line, " DBG_") && name != std::string_view::npos)
        return toQString(line.substr(name + 2, line.find('"', name + 2) - name - 2));
    for (const Reference reference : referencesIn(line))
        if (const Node& node = nodes[{.node = reference.number}];
            reference.sigil == '!' && node.kind == "DILocalVariable")
            return node.field("name").plain();
    return {};
}

/// The debug info of one version of a function.
struct Inventory {
    Excerpt code;
    /// Line and location, by id.
    std::map<std::uint32_t, std::pair<int, std::optional<SourceLocation>>> instructions;
    std::map<QString, int> sourceLines; ///< each with the first line that has it
    std::map<QString, int> variables;
};

Result<Inventory> inventoryOf(const Trace& trace, const Change& version, const Nodes& nodes) {
    const std::string text = TRY(trace.text(version));
    const protocol::Layout layout = TRY(trace.layout(version));
    Inventory inventory{.code = Excerpt::of(text, plainText(), layout.lineIds)};
    for (const Excerpt::Line& line : inventory.code.lines) {
        if (isDebugStatement(line.text)) {
            if (const QString variable = variableIn(line.text, nodes); !variable.isEmpty())
                inventory.variables.try_emplace(variable, line.origin);
        } else if (line.id != 0 && line.text.starts_with(' ')) {
            const std::optional<SourceLocation> location =
                locationOf(lineWithAttachments(inventory.code, line.origin), nodes);
            inventory.instructions[line.id] = {line.origin, location};
            if (location)
                inventory.sourceLines.try_emplace(location->file + u':' + QString::number(location->line),
                                                  line.origin);
        }
    }
    return inventory;
}

void addLosses(const Inventory& before, const Inventory& after, const QString& function, int step, bool isIr,
               std::vector<DebugLoss>& losses) {
    using enum DebugLoss::Kind;
    const auto add = [&](DebugLoss::Kind kind, const QString& what, Side side, int line) {
        const std::string& text = (side == Before ? before : after).code.lines[line].text;
        losses.push_back({.kind = kind,
                          .step = step,
                          .what = what,
                          .instruction = toQString(trimmed(text)),
                          .pointer = {.function = function, .side = side, .line = line}});
    };
    for (const auto& [id, instruction] : after.instructions) {
        const auto& [line, location] = instruction;
        const auto earlier = before.instructions.find(id);
        const std::string& text = after.code.lines[line].text;
        if (location)
            continue;
        if (earlier == before.instructions.end()) {
            // These are no statements of the source, and neither is much of machine code.
            if (isIr && !before.sourceLines.empty() && !contains(text, "= phi ") &&
                !contains(text, "= alloca ") && !contains(text, "!dbg"))
                add(LocationMissing, {}, After, line);
        } else if (const std::optional<SourceLocation>& lost = earlier->second.second) {
            add(LocationDropped, lost->toString(), After, line);
        }
    }
    for (const auto& [variable, line] : before.variables)
        if (!after.variables.contains(variable))
            add(VariableDropped, variable, Before, line);
    for (const auto& [sourceLine, line] : before.sourceLines)
        if (!after.sourceLines.contains(sourceLine))
            add(LineGone, sourceLine, Before, line);
}

} // namespace

QString toString(DebugLoss::Kind kind) {
    return QStringList{"location dropped", "no location", "variable dropped", "line gone"}.at(
        static_cast<int>(kind));
}

bool hasDebugInfo(const Timeline& timeline, int step) {
    return timeline.versionAt(PartKind::NamedMetadata, "llvm.dbg.cu", step) != nullptr;
}

Result<std::vector<DebugLoss>> debugLosses(const Trace& trace, const std::vector<Subject>& subjects,
                                           const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    std::vector<DebugLoss> losses;
    for (const Subject& subject : subjects) {
        const Part& part = timeline.parts()[subject.part];
        const Change* before = timeline.codeAt(part.name, subject.from);
        const Change* after = timeline.versionAt(subject.part, subject.to);
        if (!part.isCode() || before == nullptr || after == nullptr || stop.stop_requested())
            continue;
        const Nodes old(TRY(trace.definitionsAt(subject.from)));
        const Nodes now(TRY(trace.definitionsAt(subject.to)));
        const Inventory earlier = TRY(inventoryOf(trace, *before, old));
        addLosses(earlier, TRY(inventoryOf(trace, *after, now)), part.name, subject.to,
                  part.kind == PartKind::Function, losses);
    }
    std::ranges::stable_sort(losses, {}, &DebugLoss::kind);
    return losses;
}

} // namespace irscope
