#include "core/diff/Unified.h"

namespace irscope {
namespace {

void writeLines(std::string& out, const Diff& diff, RowRange rows, Side side, char sign) {
    for (int row = rows.begin; row < rows.end; ++row)
        if (diff.rows[row].line[side] != kNone)
            out.append(1, sign)
                .append(edited(diff.textAt(row, side),
                               side == Before ? diff.rows[row].renumbering : std::span<const Edit>()))
                .push_back('\n');
}

/// "12,7": where the rows start on one side, and how many lines they have there.
std::string rangeOf(const Diff& diff, RowRange rows, Side side) {
    int count = 0;
    for (int row = rows.begin; row < rows.end; ++row)
        count += diff.rows[row].line[side] != kNone ? 1 : 0;
    int above = 0;
    for (int row = rows.begin - 1; row >= 0 && above == 0; --row)
        above = diff.rows[row].line[side] + 1;
    return std::to_string(count == 0 ? above : above + 1) + ',' + std::to_string(count);
}

} // namespace

std::string toHunks(const Diff& diff, int context) {
    std::string out;
    for (const RowRange hunk : hunksOf(diff, context)) {
        out += "@@ -" + rangeOf(diff, hunk, Before) + " +" + rangeOf(diff, hunk, After) + " @@\n";
        for (const RowRange run : runsOf(diff, hunk)) {
            if (diff.rows[run.begin].changed)
                writeLines(out, diff, run, Before, '-');
            writeLines(out, diff, run, After, diff.rows[run.begin].changed ? '+' : ' ');
        }
    }
    return out;
}

std::string toUnified(const std::vector<Section>& sections, int context) {
    std::string out;
    for (const auto& [subject, title, diff, isFolded] : sections) {
        if (diff.empty())
            continue;
        const std::string name = QString(title).replace(u'\n', "\\0A").toStdString();
        out += "--- " + name +
               (subject.from < 0 ? "\tbefore the input\n" : "\tstep " + std::to_string(subject.from) + '\n');
        out += "+++ " + name + "\tstep " + std::to_string(subject.to) + '\n';
        out += toHunks(diff, context);
    }
    return out;
}

} // namespace irscope
