// The columns to the left of a text: line numbers, and any number of facts about each line.
#pragma once

#include <QString>

#include <functional>

namespace irscope {

struct MarginColumn {
    int width = 0; ///< in characters; a longer text is cut, with an ellipsis
    bool isLeftAligned = false;
    /// It is asked only about lines that come into sight.
    std::function<QString(int line)> textAt;
};

using Margin = std::vector<MarginColumn>;

int widthOf(const Margin& margin);

/// The texts of all columns, side by side.
QString marginTextAt(const Margin& margin, int line);

} // namespace irscope
