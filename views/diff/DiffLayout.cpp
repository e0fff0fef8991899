#include "views/diff/DiffLayout.h"

#include <QObject>

namespace irscope {

using Kind = ShownLine::Kind;

int DiffLayout::stepAt(Side column, int line) const {
    const Subject& subject = sectionAt(line).subject;
    return sideAt(column, line) == Before ? subject.from : subject.to;
}

std::string DiffLayout::textAt(Side column, int line) const {
    const ShownLine& shown = lines[line];
    const Section& section = sectionAt(line);
    if (shown.kind == Kind::Row)
        return std::string(section.diff.textAt(shown.row, sideAt(column, line)));
    if (shown.kind == Kind::Fold)
        return QObject::tr("⋯ %1 unchanged lines").arg(shown.rowCount).toStdString();
    const QString counts = section.diff.empty() || column == Before
                               ? QString()
                               : QString("   −%1 +%2")
                                     .arg(section.diff.countChanged(Before))
                                     .arg(section.diff.countChanged(After));
    return (section.title.simplified() + counts).toStdString();
}

const Excerpt::Line* DiffLayout::excerptLineAt(Side column, int line) const {
    const int index = isRow(line) ? diffAt(line).rows[lines[line].row].line[sideAt(column, line)] : kNone;
    return index != kNone ? &diffAt(line).sides[sideAt(column, line)].lines[index] : nullptr;
}

std::string DiffLayout::labelAt(Side column, int line) const {
    if (excerptLineAt(column, line) == nullptr)
        return {};
    const Side side = sideAt(column, line);
    const Diff::Row& row = diffAt(line).rows[lines[line].row];
    return std::to_string(row.line[side] + 1) + (!row.changed ? " " : side == Before ? "−" : "+");
}

int DiffLayout::lineShowing(int section, int row, Side side) const {
    int found = 0;
    for (int line = 0; line < lineCount(); ++line) {
        const ShownLine& shown = lines[line];
        if (shown.kind == Kind::Title || shown.section != section || row < shown.row ||
            row >= shown.row + shown.rowCount)
            continue;
        found = line;
        if (shown.side == side)
            break;
    }
    return found;
}

std::optional<std::pair<int, int>> DiffLayout::rowOf(const QString& function, Side side, int origin) const {
    const auto section = std::ranges::find(*sections, u'@' + function, &Section::title);
    if (section == sections->end())
        return std::nullopt;
    const Diff& diff = section->diff;
    const auto row = std::ranges::find_if(diff.rows, [&](const Diff::Row& each) {
        return each.line[side] != kNone && diff.sides[side].lines[each.line[side]].origin >= origin;
    });
    return std::pair(static_cast<int>(section - sections->begin()),
                     row != diff.rows.end() ? static_cast<int>(row - diff.rows.begin()) : 0);
}

std::uint32_t DiffLayout::leftmostChange(int top, int count) const {
    std::optional<std::uint32_t> leftmost;
    for (int line = top; line < top + count; ++line) {
        const Diff::Row* row = isRow(line) ? &diffAt(line).rows[lines[line].row] : nullptr;
        if (row == nullptr || !row->changed)
            continue;
        const std::vector<Span>& marks = row->marks[row->marks[After].empty() ? Before : After];
        const std::uint32_t begin = marks.empty() ? 0 : marks.front().begin;
        leftmost = std::min(leftmost.value_or(begin), begin);
    }
    return leftmost.value_or(0);
}

std::vector<DiffLayout::Anchor> DiffLayout::anchors(int top, int count) const {
    std::vector<Anchor> inSight;
    for (int line = top; top > 0 && line < std::min(top + count, lineCount()); ++line)
        if (const int index = isRow(line) ? diffAt(line).rows[lines[line].row].line[After] : kNone;
            index != kNone)
            inSight.push_back({.title = sectionAt(line).title,
                               .id = diffAt(line).sides[After].lines[index].id,
                               .line = index,
                               .offset = line - top});
    return inSight;
}

/// Goes by the first instruction that is still there; failing that, by the line's number.
std::optional<int> DiffLayout::topFor(const std::vector<Anchor>& anchors) const {
    for (const bool byId : {true, false}) {
        for (const Anchor& anchor : anchors) {
            const auto section = std::ranges::find(*sections, anchor.title, &Section::title);
            if (section == sections->end() || (byId && anchor.id == 0))
                continue;
            const Diff& diff = section->diff;
            const auto row = std::ranges::find_if(diff.rows, [&](const Diff::Row& candidate) {
                return std::ranges::any_of(std::array{Before, After}, [&](Side side) {
                    const int line = candidate.line[side];
                    return line != kNone &&
                           (byId ? diff.sides[side].lines[line].id == anchor.id : line == anchor.line);
                });
            });
            if (row != diff.rows.end())
                return lineShowing(static_cast<int>(section - sections->begin()),
                                   static_cast<int>(row - diff.rows.begin()), After) -
                       anchor.offset;
        }
    }
    return std::nullopt;
}

} // namespace irscope
