#include "core/diff/Landmarks.h"

namespace irscope {
namespace {

/// Nothing where the column lacks the line, or where a line only gained words on the other side.
std::optional<DiffLayout::Place> firstChangeOf(const DiffLayout& layout, Side column, int line) {
    if (layout.excerptLineAt(column, line) == nullptr || (column == Before && layout.isUnified()))
        return std::nullopt;
    const Diff::Row& row = layout.rowAt(line);
    const std::vector<Span>& marks = row.marks[layout.sideAt(column, line)];
    if (row.isMove() || !row.hasMarks())
        return DiffLayout::Place{.line = line};
    return marks.empty() ? std::nullopt
                         : std::optional(layout.placesOfRecorded(column, line, marks[0]).front());
}

} // namespace

std::vector<Hunk> hunksIn(const DiffLayout& layout) {
    std::vector<Hunk> hunks;
    bool hasChange = false;
    for (int line = 0; line < layout.lineCount(); line = layout.endLineOf(line)) {
        if (!layout.isRow(line) || !layout.rowAt(line).changed)
            continue;
        if (hunks.empty() || hunks.back().endLine != line) {
            hunks.push_back({.firstLine = line, .change = {.line = line}});
            hasChange = false;
        }
        hunks.back().endLine = layout.endLineOf(line);
        for (const Side column : {After, Before}) {
            if (const auto change = hasChange ? std::nullopt : firstChangeOf(layout, column, line)) {
                hunks.back().column = column;
                hunks.back().change = *change;
                hasChange = true;
            }
        }
    }
    return hunks;
}

std::optional<RowAddress> rowOf(const std::vector<Section>& sections, const QString& function, Side side,
                                int origin) {
    const auto section = std::ranges::find(sections, u'@' + function, &Section::title);
    if (section == sections.end() || section->diff.rows.empty())
        return std::nullopt;
    const Diff& diff = section->diff;
    const auto row = std::ranges::find_if(diff.rows, [&](const Diff::Row& each) {
        return each.line[side] != kNone && diff.sides[side].lines[each.line[side]].origin >= origin;
    });
    return RowAddress(static_cast<int>(section - sections.begin()),
                      row != diff.rows.end() ? static_cast<int>(row - diff.rows.begin()) : 0);
}

std::vector<Anchor> anchorsIn(const DiffLayout& layout, int top, int count) {
    std::vector<Anchor> anchors;
    for (int line = top; line < std::min(top + count, layout.lineCount()); line = layout.endLineOf(line)) {
        if (!layout.isRow(line))
            continue;
        const Side side = layout.rowAt(line).line[After] == kNone ? Before : layout.sideAt(After, line);
        const int index = layout.rowAt(line).line[side];
        anchors.push_back({.title = layout.sectionAt(line).title,
                           .side = side,
                           .id = layout.diffAt(line).sides[side].lines[index].id,
                           .line = index,
                           .offset = layout.firstLineOf(line) - top});
    }
    return anchors;
}

/// Goes by the first instruction that is still there; failing that, by the line's number.
std::optional<int> topLineFor(const DiffLayout& layout, const std::vector<Anchor>& anchors) {
    const std::vector<Section>& sections = layout.sections();
    for (const bool byId : {true, false}) {
        for (const Anchor& anchor : anchors) {
            const auto section = std::ranges::find(sections, anchor.title, &Section::title);
            if (section == sections.end() || (byId && anchor.id == 0))
                continue;
            const Diff& diff = section->diff;
            const auto row = std::ranges::find_if(diff.rows, [&](const Diff::Row& candidate) {
                const int line = candidate.line[anchor.side];
                return line != kNone &&
                       (byId ? diff.sides[anchor.side].lines[line].id == anchor.id : line == anchor.line);
            });
            if (row != diff.rows.end())
                return layout.lineShowing({static_cast<int>(section - sections.begin()),
                                           static_cast<int>(row - diff.rows.begin())},
                                          anchor.side) -
                       anchor.offset;
        }
    }
    return std::nullopt;
}

} // namespace irscope
