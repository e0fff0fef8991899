#include "views/diff/NameLinks.h"

#include "core/diff/Names.h"

namespace irscope {

NameLinks::NameLinks(const DiffLayout& layout, Side column, int line, int offset) : layout_(layout) {
    if (!layout.isRow(line))
        return;
    const Diff& diff = layout.diffAt(line);
    const std::uint32_t recorded = layout.recordedOffsetAt(column, line, offset);
    section_ = layout.entryAt(line).section;
    side_ = layout.sideAt(column, line);
    names_.fill(counterpartOf(diff, layout.entryAt(line).row, side_, recorded));
    names_[side_] = nameAt(layout.recordedTextAt(column, line), *diff.sides[side_].dialect, recorded);
}

std::optional<NameLinks::Definition> NameLinks::definition() const {
    for (int section = 0; section < std::ssize(layout_.sections()); ++section) {
        const Diff& diff = layout_.sections()[section].diff;
        const Excerpt& excerpt = diff.sides[side_];
        const int line =
            section == section_ || name().starts_with('@') ? definitionOf(name(), excerpt) : kNone;
        if (line == kNone)
            continue;
        const auto row =
            std::ranges::find(diff.rows, line, [this](const Diff::Row& each) { return each.line[side_]; });
        return Definition{.section = section,
                          .row = static_cast<int>(row - diff.rows.begin()),
                          .side = side_,
                          .span = occurrencesOf(name(), excerpt.lines[line].text, *excerpt.dialect).front()};
    }
    return std::nullopt;
}

std::vector<NameLinks::Use> NameLinks::uses() const {
    std::vector<Use> found;
    for (int line = 0; !name().empty() && line < layout_.lineCount(); line = layout_.endLineOf(line)) {
        if (!layout_.isRow(line) || layout_.entryAt(line).section != section_)
            continue;
        const Diff& diff = layout_.diffAt(line);
        for (const Side column : {Before, After}) {
            if (column == Before && layout_.isUnified())
                continue;
            const Side side = layout_.sideAt(column, line);
            const std::string_view text = layout_.recordedTextAt(column, line);
            for (const Span span : occurrencesOf(names_[side], text, *diff.sides[side].dialect))
                found.push_back({.column = column, .line = line, .span = span});
        }
    }
    return found;
}

} // namespace irscope
