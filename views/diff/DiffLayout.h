// Which row of which diff each line of the view shows.
#pragma once

#include "core/diff/Folding.h"

#include <memory>

namespace irscope {

struct DiffLayout {
    /// A line, by what outlasts a step, and its distance from the top of the pane.
    struct Anchor {
        QString title;
        std::uint32_t id;
        int line;
        int offset;
    };

    std::shared_ptr<const std::vector<Section>> sections = std::make_shared<std::vector<Section>>();
    Folding folding;
    std::vector<ShownLine> lines;

    int lineCount() const { return static_cast<int>(lines.size()); }
    bool isRow(int line) const { return line < lineCount() && lines[line].kind == ShownLine::Kind::Row; }
    Side sideAt(Side column, int line) const { return folding.unified ? lines[line].side : column; }
    const Section& sectionAt(int line) const { return (*sections)[lines[line].section]; }
    const Diff& diffAt(int line) const { return sectionAt(line).diff; }
    int stepAt(Side column, int line) const;
    std::string textAt(Side column, int line) const;

    /// Null unless that column has a line of the text there.
    const Excerpt::Line* excerptLineAt(Side column, int line) const;

    /// The line's number, with a sign that tells changes apart without colour.
    std::string labelAt(Side column, int line) const;

    /// The line of a row, or of the fold that hides it.
    int lineShowing(int section, int row, Side side) const;

    /// The section and the row of a line of a function's recorded text, or of the next that is not hidden.
    std::optional<std::pair<int, int>> rowOf(const QString& function, Side side, int origin) const;

    /// The byte at which the first changed word of these lines begins; 0 if none has changed.
    std::uint32_t leftmostChange(int top, int count) const;

    std::vector<Anchor> anchors(int top, int count) const;

    /// The top line with which the first anchor that is still there keeps its place.
    std::optional<int> topFor(const std::vector<Anchor>& anchors) const;
};

} // namespace irscope
