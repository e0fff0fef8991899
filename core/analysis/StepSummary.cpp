#include "core/analysis/StepSummary.h"

#include "core/analysis/Warnings.h"
#include "core/support/Text.h"

#include <map>

namespace irscope {
namespace {

constexpr int kMaxLogs = 60;

/// A call goes by its callee only if that is an intrinsic, which is as good as an opcode.
std::string_view countedOpcodeIn(std::string_view line, const Dialect& dialect, std::vector<Token>& tokens) {
    dialect.tokenize(line, tokens);
    std::string_view opcode = dialect.opcodeIn(line, tokens);
    if (!opcode.starts_with('@'))
        return opcode;
    if (!opcode.starts_with("@llvm."))
        return "call";
    opcode.remove_prefix(std::string_view("@llvm.").size());
    // The types of its operands end the name, as in fmuladd.v4f32 and memcpy.p0.p1.i64.
    for (std::size_t dot = 0; (dot = opcode.rfind('.')) != std::string_view::npos;) {
        const std::string_view last = opcode.substr(dot + 1);
        if (last.find_first_of("ifpv") != 0 || last.find_first_of("0123456789") != 1)
            break;
        opcode = opcode.substr(0, dot);
    }
    return opcode;
}

std::vector<StepSummary::OpcodeChange> opcodeChangesIn(const std::vector<Section>& sections) {
    std::map<std::string_view, int> deltas;
    std::vector<Token> tokens;
    for (const Section& section : sections) {
        for (const Diff::Row& row : section.diff.rows) {
            for (const Side side : {Before, After}) {
                if (!row.changed || row.line[side] == kNone)
                    continue;
                const Excerpt& excerpt = section.diff.sides[side];
                if (const Excerpt::Line& line = excerpt.lines[row.line[side]];
                    line.id != 0 && line.text.starts_with(' '))
                    deltas[countedOpcodeIn(line.text, *excerpt.dialect, tokens)] += side == Before ? -1 : 1;
            }
        }
    }
    std::vector<StepSummary::OpcodeChange> changes;
    for (const auto& [opcode, delta] : deltas)
        if (delta != 0 && !opcode.empty())
            changes.push_back({.opcode = toQString(opcode), .delta = delta});
    std::ranges::stable_sort(changes, std::greater(), [](const auto& each) { return std::abs(each.delta); });
    return changes;
}

} // namespace

Result<StepSummary> summarize(const Trace& trace, const Selection& selection,
                              const std::vector<Section>& sections) {
    StepSummary summary{.opcodes = opcodeChangesIn(sections)};
    for (const Section& section : sections)
        summary.lines += section.diff.counts();

    const Timeline& timeline = trace.timeline();
    std::vector<int> steps = selection.base ? std::vector<int>() : stepsOf(timeline, selection);
    std::erase_if(steps, [&](int step) { return timeline.steps()[step].log == 0; });
    summary.hasAllRemarks = std::ssize(steps) <= kMaxLogs;
    steps.resize(std::min<std::size_t>(steps.size(), kMaxLogs));
    for (const int step : steps) {
        protocol::StepLog log = TRY(trace.log(step));
        summary.warnings << warningsIn(log);
        for (protocol::Remark& remark : log.remarks)
            if (selection.function.isEmpty() || toQString(remark.function) == selection.function)
                summary.remarks.push_back(std::move(remark));
    }
    summary.warnings.removeDuplicates();
    std::ranges::stable_sort(summary.remarks, {}, &protocol::Remark::kind);
    return summary;
}

} // namespace irscope
